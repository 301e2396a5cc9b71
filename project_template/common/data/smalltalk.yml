version: "3.1"

nlu:
  - intent: greet
    examples: |
      - hi
      - hello
      - hey
      - hey there
      - hi there
      - hello there
      - good morning
      - good afternoon
      - good evening
      - hiya
      - howdy
      - hello, anyone here?
      - greetings
      - hi again

  - intent: goodbye
    examples: |
      - bye
      - goodbye
      - bye bye
      - see you
      - see you later
      - good night
      - that's all, bye
      - I have to go
      - talk to you later
      - I'm done
      - farewell
      - have a nice day
      - thanks, bye

  - intent: thank
    examples: |
      - thanks
      - thank you
      - thanks a lot
      - thank you very much
      - great, thanks
      - perfect
      - that's great
      - cheers
      - awesome, thank you
      - sounds good
      - lovely
      - ok thanks
      - ok
      - yes
      - yes, that's right
      - exactly
      - that helps
      - correct
