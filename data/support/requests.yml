# How customers word everything but questions about one named feature.
pronoun: [it, it, it, this one, (that one|this phone|this model)]

greet:
  - (Hi|Hello|Hey)(.|!| there.)
  - Good (morning|afternoon|evening).
  - Is (anyone|somebody) there?
  - (Hi|Hello), (can|could) you help me?
  - Excuse me, have you got a (minute|moment)?
goodbye:
  - (Thanks|Thank you|OK), (bye|goodbye|that's all).
  - That's (all|everything) (for now|I needed|for today).
  - (Bye|Goodbye|See you).
  - No more questions, (thanks|thank you).
  - I (have to|must) go now. Thanks for the help.

browse:
  - I'm (interested in|looking at|thinking about) <a>.
  - I have a question about <a>.
  - (Can|Could) you (look up|tell me about) <a>?
  - I'd like some (information|details) on <a>.
  - I saw <a> (on your site|in an advert).
  - A friend (recommended|mentioned) <a>.
switch:
  - (What|How) about <a>?
  - And (for |with |)<a>?
  - Same question for <a>.
  - (Can|Could) you check <a> (too|as well)?
  - Now <a>, please.
  - What if I (chose|went for) <a> instead?
follow_up:
  - (What|How) about the <noun>?
  - And the <noun>?
  - Now (check|show me) the <noun>.
  - I'd (also like|like) to hear about the <noun>.
  - The <noun> (too|as well), please.
name_feature:
  - The <noun>(.|, please.)
  - (Mainly|Just|Mostly) the <noun>.
  - I (care about|want to know about) the <noun>.
  - Let's start with the <noun>.
  - The <noun> would help me decide.
name_product:
  - <a>(.|, please.)
  - I (mean|meant) <a>.
  - (It's|That would be) <a>.
  - (Sorry|Oh), <a>.
  - The (one|model) called <a>.
  - I have <a> in mind.
name_pair:
  - <a> (and|versus|against) <b>.
  - I (mean|meant) <a> and <b>.
  - <a> and <b>, please.
  - (They are|That would be) <a> and <b>.
  - I have <a> and <b> in mind.

# Comparisons, by whether the feature and the products are named.
compare_feature_pair:
  - Which <more>, <a> or <b>?
  - (Of|Between) <a> and <b>, which <more>?
  - (Please compare|Compare) the <noun> of <a> and <b>.
  - How do <a> and <b> (compare|differ) on <noun>?
compare_feature:
  - Which (one|of them|of the two) <more>?
  - (Can you|Could you) tell me which <more>?
  - How do they (compare|differ) on <noun>?
  - (Please compare|Compare) their <noun>.
compare_pair:
  - (Can|Could) you compare <a> (with|to|and) <b>?
  - What's the difference between <a> and <b>?
  - How does <a> (compare with|differ from|stack up against) <b>?
  - I can't (decide|choose) between <a> and <b>.
  - Should I (get|buy) <a> or <b>?
compare:
  - I'd like to compare two (phones|products|models).
  - Can you help me (choose|decide) between two (phones|models)?
  - I'm torn between (two|a couple of) phones.
  - (Could|Can) you do a comparison for me?

payment_methods:
  - How (can|do) I pay?
  - (What|Which) payment (methods|options) do you (accept|take|offer)?
  - (Can I pay by|Do you take) (card|PayPal|bank transfer)?
  - What ways are there to pay?
  - Is (PayPal|a debit card|a credit card) OK?
  - Tell me how payment works.
how_to_buy:
  - How (do|can) I (buy|order|purchase) (it|one|a phone)?
  - What are the steps to (place an order|make a purchase)?
  - I'm ready to (buy|order). What (now|do I do)?
  - Where do I (click|go) to (order|check out)?
  - (Walk|Talk) me through ordering, please.
instalments:
  - Can I pay (in instalments|monthly|over several months)?
  - Do you (offer|have) (financing|a payment plan|instalments)?
  - Is it possible to (split|spread) the (cost|payment)?
  - Do I have to pay (it all|everything) (at once|up front)?
  - I'd rather pay a bit each month.
payment_time:
  - How long do I have to pay?
  - When is (the payment|the money) due?
  - Can I order now and pay (later|tonight|tomorrow)?
  - How long will you (hold|keep) an unpaid order?
  - Is there a (deadline|time limit) for paying?
courier:
  - (Which|What) (courier|carrier|delivery company) do you use?
  - Who (delivers|ships|carries) your (parcels|orders)?
  - How (do you ship|will it be sent)?
  - Do you (send|ship) by (express|courier|ordinary post)?
  - What (shipping|delivery) (method|service) is used?
delivery_time:
  - How long does (delivery|shipping) take?
  - If I order (today|now), when will it (arrive|get here)?
  - How (soon|quickly|fast) can you deliver?
  - How many days (is|should I allow for) (delivery|shipping)?
  - Could I have it by (Friday|Monday|the weekend)?
delivery_fee:
  - How much (is|do you charge for) (shipping|delivery|postage)?
  - Is (shipping|delivery|postage) (free|included)?
  - Is there a (delivery|shipping) (fee|charge)?
  - Do I pay extra (for delivery|to have it sent)?
  - What does it cost to (ship|deliver)?

invoice:
  - (Can|Could) I (have|get) an invoice for <order>?
  - I need (an invoice|a receipt|a tax invoice) for <order>.
  - Please (send|issue) the invoice for <order>.
  - My (employer|accountant) wants a receipt for <order>.
  - How do I get the invoice for <order>?
  - There was no (invoice|receipt) with <order>.
logistics:
  - Where is <order>( now|)?
  - Has <order> (shipped|been sent|left the warehouse) yet?
  - (Can|Could) you track <order> for me?
  - What's the (delivery|shipping) status of <order>?
  - I'm still waiting for <order>.
  - When will <order> (reach me|turn up)?
return:
  - I (want|would like|need) to return <order>.
  - (Can|Could) I (get a refund|have my money back) for <order>?
  - How do I send <order> back for a refund?
  - I've changed my mind about <order> and don't want it.
  - Please (refund|take back) <order>.
  - What's the procedure for returning <order>?
exchange:
  - I (want|would like|need) to exchange <order>.
  - (Can|Could) I swap <order> for (another one|a new one)?
  - Please (replace|send a replacement for) <order>.
  - How do I get <order> (exchanged|replaced)?
  - I'd like a different unit in place of <order>.
  - What's the procedure for exchanging <order>?
order: [my (order|purchase|parcel), the phone I (ordered|bought)]
numbered_order: [$order_1$, order $order_1$]
name_order:
  - $order_1$
  - (It's|It is|That's) $order_1$.
  - (The|My) (order number|number|reference) is $order_1$.
  - (Sure|Yes|Here you are), $order_1$.
  - The (confirmation|e-mail) says $order_1$.
name_phone:
  - $phone_1$
  - (It's|It is|That's) $phone_1$.
  - (My|The) (phone number|number|mobile) is $phone_1$.
  - (Call|Ring|You can reach) me on $phone_1$.
  - (Sure|Yes|Here you are), $phone_1$.

system_error:
  - (The system|My phone|The software) keeps (crashing|freezing|restarting).
  - The operating system (has crashed|won't start|is stuck). (Can you help|Any advice)?
  - My phone (hangs|freezes) whenever I open an app.
  - I keep getting a system error.
  - What can I do about (system crashes|a frozen system)?
  - Everything on my phone has stopped responding.
how_to_update:
  - How (do|can) I (update|upgrade) (it|the system|the software)?
  - Where do I find the update?
  - I've never (updated|upgraded) a phone before.
  - What are the steps (for updating|to install it)?
  - (And how|How) do I do that?
  - (Show|Tell) me how to get the new version.
nfc_error:
  - (NFC|Contactless payment|Tap to pay) (doesn't work|has stopped working|keeps failing).
  - My phone won't (read|detect) (NFC tags|my travel card).
  - Nothing happens when I tap my phone on the (reader|terminal).
  - How do I fix (an NFC error|the NFC)?
  - I can't pay by tapping my phone any more.
network_error:
  - (I can't|My phone won't) connect to (the internet|Wi-Fi|the network).
  - (The Wi-Fi|Mobile data|The signal) keeps (dropping|cutting out).
  - I (have|get) no (signal|connection) (at all|on my phone).
  - How do I fix (a network error|my connection)?
  - Web pages won't load on my phone.
