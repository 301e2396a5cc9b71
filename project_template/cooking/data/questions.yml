version: "3.1"

nlu:
  - intent: ojl_question
    examples: |
      - why is my sauce lumpy?
      - why did my loaf not rise?
      - what's wrong with my pastry?
      - what went wrong with my batter?
      - how long do leftovers keep in the fridge?
      - how do I sharpen a knife?
      - what temperature should the oven be?
      - how many grams are in a cup?
      - can I freeze it?
      - how do I clean a cast iron pan?
      - how long should I boil it for?
      - how do I know when it's done?
      - what can I use instead of a stand mixer?
      - is it safe to reheat rice?
      - how should I store fresh herbs?
      - how do I stop it from sticking?
      - what does it mean to fold?
      - which pan should I buy?
      - how many calories does it have?
      - why does my cake sink in the middle?
      - how do I ripen an avocado faster?
      - how long does an opened jar last?
      - can I put foil in the microwave?
      - how do you peel garlic quickly?
