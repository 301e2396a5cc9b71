version: "3.1"
nlu:
  - intent: faq/hours
    examples: |
      - what are your opening hours?
      - what time do you open?
      - what time do you close?
      - are you open on Sundays?
      - how late are you open?
  - intent: faq/payment
    examples: |
      - can I pay by card?
      - do you take cash?
      - which payment methods do you accept?
      - how can I pay?
      - do you accept credit cards?
  - intent: faq/vouchers
    examples: |
      - how long is a voucher valid?
      - when does my voucher expire?
      - do vouchers run out?
      - is my gift voucher still good?
  - intent: order
    examples: |
      - I want to order a pizza
      - order a pizza
      - a pizza with [eggs](topping)
      - a pizza with [ham](topping) please
      - I want a pizza with [eggs](topping)
      - I want a pizza with [olives](topping)
      - order a pizza with [shrooms]{"entity": "topping", "value": "mushrooms"}
      - order a pizza with [onions](topping)
      - get me a pizza with [tuna](topping)
      - a pizza without [ham]{"entity": "topping", "role": "excluded"}
      - I want a pizza without [olives]{"entity": "topping", "role": "excluded"}
      - order a pizza without [tuna]{"entity": "topping", "role": "excluded"}
      - send a pizza to [Leeds](city)
      - send a pizza to [Bath](city) please
      - deliver a pizza to [York](city)
      - [Leeds](city)
      - [ham](topping)
      - a [pine](topping)apple pizza
  - intent: travel
    examples: |
      - travel from [Leeds]{"entity": "city", "role": "origin"} to [York]{"entity": "city", "role": "destination"}
      - a train from [Bath]{"entity": "city", "role": "origin"} to [Hull]{"entity": "city", "role": "destination"}
      - a train to [Leeds]{"entity": "city", "role": "destination"} from [Derby]{"entity": "city", "role": "origin"}
      - travel to [Bath]{"entity": "city", "role": "destination"} from [York]{"entity": "city", "role": "origin"}
      - a ticket from [Hull]{"entity": "city", "role": "origin"} to [Derby]{"entity": "city", "role": "destination"}
  - intent: track
    examples: |
      - where is parcel [48213](order_id)?
      - track parcel [99120](order_id)
      - has parcel [10457](order_id) been sent?
      - what is the status of parcel [77301](order_id)?
      - is parcel [56002](order_id) on its way?
  - lookup: topping
    examples: |
      - sumac
      - eggs
      - ham
  - regex: order_id
    examples: |
      - \d{5}
