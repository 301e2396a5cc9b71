version: "3.1"

nlu:
- intent: greet
  examples: |
    - hi
    - hello
    - hey there
    - good morning
    - good evening
- intent: order
  examples: |
    - I want to order
    - I would like to order some food
    - I want [pizza](dish)
    - I want [soup](dish)
    - I want [salad](dish)
    - I want [curry](dish)
    - I want [noodles](dish)
    - I want [lasagne](dish)
    - please deliver [salad](dish) to [Athens](city)
    - please deliver [curry](dish) to [Paris](city)
    - please deliver [noodles](dish) to [Berlin](city)
    - please deliver [lasagne](dish) to [Madrid](city)
    - please deliver [burger](dish) to [Rome](city)
    - please deliver [risotto](dish) to [Oslo](city)
    - can I order [noodles](dish) in [Berlin](city)
    - can I order [lasagne](dish) in [Madrid](city)
    - can I order [burger](dish) in [Rome](city)
    - can I order [risotto](dish) in [Oslo](city)
    - can I order [tacos](dish) in [Vienna](city)
    - can I order [sushi](dish) in [Lisbon](city)
- intent: inform
  examples: |
    - [pizza](dish) please
    - [soup](dish) please
    - [salad](dish) please
    - [curry](dish) please
    - to [Paris](city)
    - to [Berlin](city)
    - to [Madrid](city)
    - I live in [Vienna](city)
    - I live in [Lisbon](city)
    - I live in [Dublin](city)
    - I live in [Prague](city)
    - I live in [Athens](city)
- intent: deny
  examples: |
    - no
    - nope
    - no thanks
    - That didn't help!
    - I meant to say no
- intent: ask_price
  examples: |
    - what does it cost
    - what's the price
    - how much is a meal
    - is it expensive
- intent: faq/hours
  examples: |
    - what are your opening hours
    - what time do you close
    - are you open on Sundays
- intent: faq/cards
  examples: |
    - can I pay by card
    - do you take visa
    - do you accept credit cards
- intent: out_of_scope
  examples: |
    - what is the weather like
    - tell me a joke
    - who won the match
- intent: talk_to_staff
  examples: |
    - I need a human
    - let me speak to the manager
    - get me someone from the staff
