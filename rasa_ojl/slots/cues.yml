# Words that repair listens for, by language code. The extractor's `cues` setting adds to them.
#   negative: negates what follows      negative_after: negates what it follows
#   positive: ends a negation           copula: the "is" of "X is an event"
en:
  negative: [without, w/o, "no", not, never, nothing, none, nor, neither, "'t", dont, cant, cannot,
    except, excluding, exclude, avoid, avoiding, skip, minus, hate, hates, dislike, dislikes,
    allergic, allergy, intolerant, out of, free of, free from, leave out, instead of, rather than,
    anything but, hold the]
  negative_after: [free, allergy, allergies, intolerance]
  positive: [with, but, want, wanted, like, love, need, using, use, containing, include, including,
    add, asked, said, meant, mean]
  copula: [is, are, was, were, isn, aren, "'s", as, means]
de:
  negative: [ohne, kein, keine, keinen, keinem, keiner, nicht, nie, außer, allergisch, statt]
  negative_after: [frei, allergie]
  positive: [mit, aber, sondern, will, möchte, meinte, sagte]
  copula: [ist, sind, war, als]
es:
  negative: [sin, "no", ni, nada, nunca, excepto, alérgico, alérgica]
  positive: [con, pero, sino, quiero, dije]
  copula: [es, son, era, como]
fr:
  negative: [sans, pas, ni, aucun, aucune, jamais, sauf, allergique]
  positive: [avec, mais, veux, voudrais, dit]
  copula: [est, sont, était, comme]
it:
  negative: [senza, non, niente, né, tranne, allergico, allergica]
  positive: [con, ma, voglio, vorrei, detto]
  copula: [è, sono, era, come]
nl:
  negative: [zonder, geen, niet, nooit, behalve, allergisch]
  negative_after: [vrij, allergie]
  positive: [met, maar, wil, zei, bedoelde]
  copula: [is, zijn, was, als]
pt:
  negative: [sem, não, nem, nada, nunca, exceto, alérgico, alérgica]
  positive: [com, mas, quero, disse]
  copula: [é, são, era, como]
zh:
  negative: [不, 没, 无, 别, 除了, 去掉]
  negative_after: [过敏]
  positive: [要, 加, 有, 放, 含, 但, 的]
  copula: [是]
