# What the agent says. A verifying question gets the same reply as an open one, which is why the
# paper's first two sets have the same number of responses.
greet: Hello, how can I help you?
goodbye: You're welcome. Have a nice day!
which_product: Which product are you asking about?
which_feature: Which feature would you like to know about?
payment_methods: We accept cards, PayPal and bank transfers.
how_to_buy: Add the item to your basket, then follow the steps at the checkout.
instalments: You can spread the cost over six or twelve months.
payment_time: We hold an unpaid order for one day.
courier: All parcels go by tracked express courier.
delivery_time: Parcels usually arrive within three working days.
delivery_fee: Standard shipping is free on every order.

tell_price: Here is the current price of <a>.
tell_discount: These are the offers running on <a>.
tell_stock: Here is the stock level of <a>.
tell_system: Here is the operating system that <a> runs.
tell_screen: These are the screen details of <a>.
tell_colour: These are the colours that <a> comes in.
tell_battery: Here is the battery life of <a>.
tell_memory: These are the storage options for <a>.
tell_camera: These are the camera details of <a>.
tell_weight: Here is the weight of <a>.

which_pair: Which two products would you like to compare?
which_other: Which product should I compare it with?
compare_price: Here are the prices of <a> and <b> side by side.
compare_discount: Here are the offers on <a> and <b> side by side.
compare_screen: Here are the screens of <a> and <b> side by side.
compare_battery: Here are the batteries of <a> and <b> side by side.
compare_memory: Here are the storage options of <a> and <b> side by side.
compare_camera: Here are the cameras of <a> and <b> side by side.
compare_weight: Here are the weights of <a> and <b> side by side.

which_order: May I have your order number?
which_phone: What phone number can we reach you on?
invoice: I have e-mailed you the invoice for $order_1$.
logistics: Here is the latest tracking information for $order_1$.
return: Please post $order_1$ to our returns centre, and we will refund you.
exchange: A courier will collect $order_1$ and bring you a replacement.
system_error: Installing the latest system update usually fixes that.
how_to_update: Open Settings, choose About, then tap Update.
nfc_error: Switch NFC off and on again, then add your card once more.
network_error: Reset the network settings, then restart the phone.
