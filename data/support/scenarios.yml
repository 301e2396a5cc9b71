# Each level has the scenarios of the one before it and adds its own (the paper's Table 9).
# `adds` gives their relative frequencies. `lengths` gives the relative frequencies of dialogues
# with one, two, three and four scenarios, set to match Table 8's 9.8 to 12.4, which we read as
# utterances a dialogue. `emotion` is the chance that a turn that can carry a feeling does.
- adds: {product: 12, payment: 2, delivery: 2}
  lengths: [2, 5, 3, 0]
- adds: {verify: 6}
  lengths: [2, 5, 3, 0]
- adds: {compare: 10}
  lengths: [3, 5, 2, 0]
- adds: {invoice: 2, system_error: 2, nfc_error: 1, network_error: 1, return: 2, exchange: 2, logistics: 2}
  lengths: [4, 4, 2, 0]
- adds: {praise: 2, complaint: 2}
  lengths: [4, 6, 7, 3]
  emotion: 0.35
