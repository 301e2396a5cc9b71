# How customers ask about each feature. Those with `versus` can be compared.
price:
  noun: [(price|cost|price tag)]
  ask:
    - How much (is <a>|does <a> cost|is <a> going for)?
    - What's the (price|cost) of <a>?
    - What do you (charge|want) for <a>?
    - (Could|Can) you tell me the price of <a>?
    - What would I (pay|have to spend) for <a>?
    - I'd like to know what <a> (costs|sells for).
    - How much will <a> set me back?
    - Give me a (price|quote) for <a>, please.
  verify:
    - Is <a> (under|less than|below) (200|300|500) dollars?
    - Can I get <a> for (250|400|600) dollars?
    - Would (300|450) dollars be enough for <a>?
    - Does <a> cost more than (350|700) dollars?
    - My budget is (300|500) dollars. Is <a> within that?
  more: [is (cheaper|more expensive|more affordable), costs (less|more)]
  versus:
    - Is <a> (cheaper|dearer|more expensive) than <b>?
    - Does <a> cost (less|more) than <b>?
    - Would I pay (more|less) for <a> than for <b>?
discount:
  noun: [(discount|offers|deals|promotions)]
  ask:
    - Is <a> (on sale|on offer|discounted) (right now|at the moment|today)?
    - Are there any (deals|offers|promotions) on <a>?
    - What discount can I get on <a>?
    - Do you have a (coupon|voucher|promo code) for <a>?
    - Can you (knock anything off|do me a deal on) <a>?
    - Is there any money off <a>?
    - I wonder whether <a> is part of (the sale|a promotion).
    - Tell me about the special offers for <a>.
  verify:
    - Is <a> (10|20|30) percent off?
    - Does the (student|member|holiday) discount apply to <a>?
    - Is <a> included in the (summer|winter|weekend) sale?
    - Can I use my (welcome|birthday) voucher on <a>?
    - I heard that <a> is half price. Is that right?
  more: [has the (bigger discount|better offer), is more heavily discounted]
  versus:
    - Does <a> have a (bigger|better) discount than <b>?
    - Is the (offer|deal) on <a> better than the one on <b>?
    - Is <a> reduced by more than <b>?
stock:
  noun: [(stock|availability|stock level)]
  ask:
    - Is <a> (in stock|available|still available)?
    - Do you (still have|have any stock of) <a>?
    - Has <a> sold out?
    - How many units of <a> (are left|do you have)?
    - When will <a> be (back in stock|restocked)?
    - (Please|Kindly) check the availability of <a> for me.
    - Have you run out of <a>?
    - I need to know if you have <a> in the warehouse.
  verify:
    - Do you have at least (two|five|ten) units of <a>?
    - Is there enough stock of <a> for (three|four) people?
    - Will <a> still be in stock (tomorrow|next week|on Friday)?
    - Is it true that <a> is (sold out|nearly gone)?
    - Is <a> in stock at your (city|airport) branch?
system:
  noun: [(operating system|OS|software)]
  ask:
    - (What|Which) operating system does <a> (run|use|have)?
    - What (OS|software) is on <a>?
    - Which system comes installed on <a>?
    - Tell me about the operating system of <a>.
    - What (platform|system) is <a> based on?
    - I'd like to know which OS version <a> has.
    - What does <a> run on?
    - Which software version does <a> ship with?
  verify:
    - Does <a> (run|use|come with) (Android|iOS)?
    - Is <a> an (Android|iOS) (phone|device)?
    - Can <a> run (Android|iOS) apps?
    - I only use (Android|iOS). Will <a> suit me?
    - Is the (latest|newest) Android installed on <a>?
screen:
  noun: [(screen|display|screen size)]
  ask:
    - How (big|large) is the (screen|display) on <a>?
    - What (size|kind of) (screen|display) does <a> have?
    - What's the screen resolution of <a>?
    - Tell me about the (display|screen) of <a>.
    - How many inches is <a>?
    - How (sharp|bright) is the display on <a>?
    - What's the (screen|panel) like on <a>?
    - I'd like the display specs for <a>.
  verify:
    - Does <a> have an (OLED|LCD) (screen|display)?
    - Is the screen of <a> (over|at least|under) (five|six) inches?
    - Is the display on <a> (full HD|curved|scratch resistant)?
    - I need a (big|small) screen. Does <a> have one?
    - Can <a> show (HDR|full HD) video?
  more: [has the (bigger|sharper|better) (screen|display)]
  versus:
    - Does <a> have a (bigger|smaller|sharper) (screen|display) than <b>?
    - Is the display on <a> (better|brighter) than on <b>?
    - Is <a> more inches across than <b>?
colour:
  noun: [(colours|colour options|finishes)]
  ask:
    - (What|Which) colours does <a> come in?
    - What colour is <a>?
    - Which (colours|finishes|shades) can I choose for <a>?
    - Does <a> come in (other|different) colours?
    - (Show me|List) the colour options for <a>.
    - How many colours are there for <a>?
    - Is there a choice of colour with <a>?
    - I'm curious about the colour range of <a>.
  verify:
    - Does <a> come in (black|white|blue|red|gold)?
    - Is <a> available in (silver|green|pink|black)?
    - Can I get <a> in (white|purple|grey)?
    - Is there a (red|blue|gold) version of <a>?
    - I want a (black|pink) phone. Is <a> made in that colour?
battery:
  noun: [(battery|battery life|battery capacity)]
  ask:
    - How long does the battery last (on|in) <a>?
    - What's the battery (life|capacity) of <a>?
    - How (big|good) is the battery in <a>?
    - How often (would|will) I need to charge <a>?
    - How many hours does <a> (run|last) on one charge?
    - Tell me about the battery in <a>.
    - What standby time does <a> get?
    - How long can I use <a> before recharging?
  verify:
    - (Will|Does) <a> last (all day|two days|a weekend) on one charge?
    - Is the battery in <a> (over|at least) (4000|5000) mAh?
    - Can <a> go (ten|twenty) hours without charging?
    - Does <a> have a (long-lasting|large) battery?
    - I travel a lot. Will the battery of <a> get me through the day?
  more: [has the (better|bigger) battery, (lasts|runs) longer on a charge]
  versus:
    - Does <a> (last|run) longer on a charge than <b>?
    - Is the battery in <a> (bigger|better) than in <b>?
    - Does <a> need charging more often than <b>?
memory:
  noun: [(storage|memory|storage space)]
  ask:
    - How much (storage|memory|space) does <a> have?
    - What's the storage capacity of <a>?
    - How many (gigabytes|GB) does <a> (have|hold)?
    - Which (storage|memory) sizes are there for <a>?
    - How much can I store on <a>?
    - Tell me about the (memory|storage) in <a>.
    - How much room for (files|apps) is there on <a>?
    - I'd like to know the memory size of <a>.
  verify:
    - Does <a> (have|come with) (64|128|256) GB?
    - Is there a (256|512) GB version of <a>?
    - Is the storage on <a> (more than|at least) (64|128) gigabytes?
    - Can <a> take a memory card?
    - I need (128|256) GB of space. Does <a> have that much?
  more: [has more (storage|memory|space), holds more files]
  versus:
    - Does <a> have (more|less) (storage|memory) than <b>?
    - Can <a> (hold|store) more than <b>?
    - Is there more space on <a> than on <b>?
camera:
  noun: [(camera|photo quality|camera quality)]
  ask:
    - How good is the camera on <a>?
    - How many megapixels does <a> have?
    - What (camera|lenses) does <a> (have|come with)?
    - What are (photos|pictures|selfies) like on <a>?
    - Tell me about the camera of <a>.
    - How well does <a> take (pictures|photos)?
    - What's the camera resolution of <a>?
    - I'd like the camera specs for <a>.
  verify:
    - Does <a> have a (wide-angle|zoom|macro) lens?
    - Is the camera on <a> (at least|over) (12|48) megapixels?
    - Can <a> (shoot|record) (in 4K|slow motion)?
    - Does <a> have a (front|dual|night) camera?
    - I take photos (at night|indoors). Can <a> handle that?
  more: [has the better camera, takes (better|sharper) (photos|pictures)]
  versus:
    - Does <a> take (better|sharper) (photos|pictures) than <b>?
    - Is the camera on <a> (better|worse) than on <b>?
    - Does <a> have more megapixels than <b>?
weight:
  noun: [(weight|weight in grams)]
  ask:
    - (How much|What) does <a> weigh?
    - How (heavy|light) is <a>?
    - What's the weight of <a>?
    - How many (grams|ounces) is <a>?
    - (Could|Can) you tell me the weight of <a>?
    - I'd like to know how heavy <a> is.
    - How heavy does <a> feel in the hand?
    - Please look up what <a> weighs.
  verify:
    - Is <a> (under|less than|over) (150|180|200) grams?
    - Does <a> weigh (less|more) than (six|seven) ounces?
    - Is <a> light enough to (run with|hold in one hand)?
    - Is <a> a (lightweight|heavy) phone?
    - I want something light. Is <a> below 170 grams?
  more: [is (lighter|heavier), weighs (less|more)]
  versus:
    - Is <a> (lighter|heavier) than <b>?
    - Does <a> weigh (less|more) than <b>?
    - Is <a> as (light|heavy) as <b>?
