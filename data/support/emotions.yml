# A feeling is voiced alone, and gets `reply`, or ahead of a request whose reply is listed under
# `before`. Then the agent puts the tone's opening ahead of that reply.
openings:
  positive: That's kind of you!
  negative: I'm sorry about that.
feelings:
  praise:
    tone: positive
    reply: Thank you, we are delighted to hear it!
    before: [tell_price, tell_discount, tell_stock, tell_system, tell_screen, tell_colour,
             tell_battery, tell_memory, tell_camera, tell_weight, payment_methods, how_to_buy,
             instalments, payment_time, courier, delivery_time, delivery_fee]
    says:
      - I (love|really like|adore) (your phones|this shop|this brand)!
      - (That sounds|That looks|This is) (great|wonderful|fantastic)!
      - You've been (so|really|very) helpful.
      - What (good value|a lovely design|great service)!
      - I'm (really|very) (impressed|pleased) so far.
      - Your products (never let me down|are always excellent).
      - (Brilliant|Perfect|Amazing), just what I hoped for!
  too_dear:
    tone: negative
    reply: I'm sorry that our prices disappoint you. We run new offers every month.
    before: [tell_price, tell_discount, delivery_fee]
    says:
      - Your prices are (ridiculous|far too high|outrageous).
      - Everything here is (so|too) expensive!
      - I (hate|am tired of) being overcharged.
      - This shop is (a rip-off|daylight robbery).
      - I'm (annoyed|upset) that prices went up again.
  poor_quality:
    tone: negative
    reply: I'm sorry that the product let you down. I will tell our quality team.
    before: [tell_battery, which_order]
    says:
      - I'm (so|really|very) (unhappy|disappointed) with your products.
      - The quality is (awful|terrible|a disgrace).
      - The last phone you sold me was (rubbish|useless|junk).
      - I regret (buying from you|ever shopping here).
      - Your phones (fall apart|wear out) far too quickly!
  slow_service:
    tone: negative
    reply: I'm sorry to have kept you waiting. We are working to be quicker.
    before: [tell_stock, delivery_time, which_order]
    says:
      - Your service is (painfully|unbelievably|so) slow.
      - I'm (sick of|fed up with|tired of) waiting!
      - Everything takes (forever|ages) with you.
      - These delays are (unacceptable|infuriating).
      - I've (lost|run out of) patience with this shop.
  bad_system:
    tone: negative
    reply: I'm sorry for the trouble. Our engineers are working to make the system more stable.
    before: [system_error, how_to_update]
    says:
      - This (system|software) is (driving me mad|a nightmare|hopeless).
      - I'm (fed up with|sick of) (these bugs|this software).
      - I (hate|can't bear) how unstable this phone is.
      - Such (buggy|sloppy) software, I'm (furious|really let down).
  bad_nfc:
    tone: negative
    reply: I'm sorry for the trouble. We are working to make NFC more reliable.
    before: [nfc_error]
    says:
      - The NFC on this phone is (useless|a joke|dreadful).
      - I'm (fed up with|sick of) being embarrassed at the till.
      - I (hate|can't bear) this flaky contactless feature.
  bad_network:
    tone: negative
    reply: I'm sorry for the trouble. We are working to improve reception.
    before: [network_error]
    says:
      - The reception on this phone is (useless|a joke|dreadful).
      - I'm (fed up with|sick of) being offline.
      - I (hate|can't bear) this flaky connection.
