# Words that repair listens for, by language code. The extractor's `cues` setting adds to them.
#   negative: negates what follows      negative_after: negates what it follows
#   positive: ends a negation           copula: the "is" of "X is an event"
#   objection: may open a correction    joining: joins the last two items of a list
#   excluding: negates the next concept so surely that it overrules the tagger
#   article: may stand between such a cue and its concept
en:
  negative: [without, w/o, "no", not, never, nothing, none, nor, neither, "'t", dont, cant, cannot,
    except, excluding, exclude, avoid, avoiding, skip, minus, hate, hates, dislike, dislikes,
    allergic, allergy, intolerant, out of, free of, free from, leave out, instead of, rather than,
    anything but, hold the, omit, sans, non]
  negative_after: [free, allergy, allergies, intolerance]
  positive: [with, but, want, wanted, like, love, need, using, use, containing, include, including,
    add, asked, said, meant, mean, free range, free-range]
  copula: [is, are, was, were, isn, aren, "'s", as, means]
  objection: ["no", nope, nah, wrong, sorry, actually, oops, not quite, I said, I asked, I mean, I wanted]
  excluding: [without, w/o, sans, "no", except, except for, excluding, exclude, omit, minus, avoid, avoiding,
    skip, neither, nor, allergic to, intolerant to, allergy to, free of, free from, leave out,
    hold the, instead of, rather than]
  joining: [and, or, nor, "&"]
  article: [a, an, the, any, some, using]
de:
  negative: [ohne, kein, keine, keinen, keinem, keiner, nicht, nie, außer, allergisch, statt]
  negative_after: [frei, allergie]
  positive: [mit, aber, sondern, will, möchte, meinte, sagte]
  copula: [ist, sind, war, als]
  objection: [nein, falsch, ich sagte, ich meinte]
  excluding: [ohne, kein, keine, keinen, keinem, keiner, allergisch gegen, allergisch auf]
  joining: [und, oder, noch]
  article: [ein, eine, einen, der, die, das, den]
es:
  negative: [sin, "no", ni, nada, nunca, excepto, alérgico, alérgica]
  positive: [con, pero, sino, quiero, dije]
  copula: [es, son, era, como]
  objection: ["no", dije]
  excluding: [sin, ni, excepto, alérgico a, alérgica a, alérgico al, alérgica al]
  joining: ["y", e, o, u, ni]
  article: [un, una, el, la, los, las]
fr:
  negative: [sans, pas, ni, aucun, aucune, jamais, sauf, allergique]
  positive: [avec, mais, veux, voudrais, dit]
  copula: [est, sont, était, comme]
  objection: [non, faux]
  excluding: [sans, ni, sauf, pas de, allergique à, allergique au, allergique aux]
  joining: [et, ou, ni]
  article: [un, une, le, la, les, du, des]
it:
  negative: [senza, non, niente, né, tranne, allergico, allergica]
  positive: [con, ma, voglio, vorrei, detto]
  copula: [è, sono, era, come]
  objection: ["no", sbagliato]
  excluding: [senza, niente, né, tranne]
  joining: [e, o, né]
  article: [un, una, il, lo, la, gli, le]
nl:
  negative: [zonder, geen, niet, nooit, behalve, allergisch]
  negative_after: [vrij, allergie]
  positive: [met, maar, wil, zei, bedoelde]
  copula: [is, zijn, was, als]
  objection: [nee, fout]
  excluding: [zonder, geen, behalve, allergisch voor]
  joining: [en, of]
  article: [een, de, het]
pt:
  negative: [sem, não, nem, nada, nunca, exceto, alérgico, alérgica]
  positive: [com, mas, quero, disse]
  copula: [é, são, era, como]
  objection: [não, errado]
  excluding: [sem, nem, exceto]
  joining: [e, ou, nem]
  article: [um, uma, o, a, os, as]
zh:
  negative: [不, 没, 无, 别, 除了, 去掉]
  negative_after: [过敏]
  positive: [要, 加, 有, 放, 含, 但, 的]
  copula: [是]
  objection: [不对, 不是, 错了]
  excluding: [不要, 不加, 不放, 不含, 别加, 别放, 去掉]
  joining: [和, 或, 或者, 跟]
