"""The English that the checks know: fillers, negations and contractions."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


HESITATIONS = _set("um umm uh uhh uhm er erm ah eh hm hmm mm mmm mhm yeah")
ARTICLES = _set("a an the")
SUBJECTS = _set("i you we they")

# A filler's words carry meaning next to these, unless a comma sets the filler apart.
LIKE_MEANS_AFTER = SUBJECTS | _set(
    "not never would do does did to really people who nothing anything something more much less "
    "look looks looked looking seem seems seemed feel feels felt sound sounds sounded act acts"
)
SO_MEANS_AFTER = _set("not think thought hope say said do did does doing even or if believe guess")
SO_MEANS_BEFORE = _set("many much few little far called long")
A_MEANS_BEFORE = _set("few little")
KNOW_MEANS_AFTER = _set("know do did not if as what than when once unless until all everything how")
KNOW_MEANS_BEFORE = _set("that what how why who where nothing about him her them me")
MEAN_MEANS_AFTER = _set("what do if not")
MEAN_MEANS_BEFORE = _set("to that what business")

NEGATIONS = _set(
    "not no never nobody none nothing nowhere neither nor without hardly barely scarcely rarely "
    "seldom non doubt deny "
    # A cut just after one of these reverses a quote in other common languages too.
    "nicht kein keine nie ne pas jamais nunca não niet не нет 不 没 未"
)
# A negation does not reach past these.
CLAUSE_OPENERS = _set("but because although however whereas")

# Words of four letters or more that anyone might string together.
COMMON = _set(
    "about actually after again also always anyway back because been before being best better "
    "come could does doing done down even ever every exactly fine first from give going good "
    "great guess have having here idea interesting into just kind know later like little look "
    "made make makes many maybe mean more most much must need never next nice okay only other "
    "over people point pretty probably question quite really right said same sense should some "
    "something sort still such sure take talk tell than thank thanks that their them then there "
    "these they thing things think this those time today true very want well were what when where "
    "which will with work works would your"
)

# What a quote may leave out of a sentence's opening: at once, or if a comma sets it apart.
OPENERS = _set("and so but oh okay")
OPENERS_WITH_COMMA = _set("well now yes yep look anyway")
# What a listener says without saying anything.
BACKCHANNELS = OPENERS | OPENERS_WITH_COMMA | _set("right sure exactly huh wow")
# Hesitations in English that are words in other languages.
FALSE_FRIENDS = _set("er um eh mm")
# Frequent in English, and in few other languages.
TELLTALES = SUBJECTS | _set(
    "the and to that it this are have with for but not be what my he she 's can if there on at"
)
EVERYDAY = TELLTALES | COMMON | OPENERS | HESITATIONS
EVERYDAY |= _set("a an in of is as now how why who do did all hi hey hello")
# A full stop after these ends no sentence.
ABBREVIATIONS = _set("st jr sr gen sen gov rep mt rev lt col capt hr fr sra mme bzw ca nr")
# Nor after these, if a small letter or a number follows.
CLOSING_ABBREVIATIONS = _set("etc inc ltd co corp approx al no dept fig usw")

WHOLE_CONTRACTIONS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "shan't": "shall not",
    "let's": "let us",
    "gonna": "going to",
    "wanna": "want to",
    "gotta": "got to",
    "kinda": "kind of",
    "sorta": "sort of",
    "dunno": "do not know",
    "y'know": "you know",
    "ok": "okay",
    "alright": "all right",
    "cuz": "because",
    "cant": "can not",
    "wont": "will not",
    "im": "i am",
    "ive": "i have",
    "youre": "you are",
    "theyre": "they are",
} | {
    f"{verb}nt": f"{verb} not"
    for verb in _set("do does did is are was were has have had would could should")
}
ENDINGS = {
    "n't": "not",
    "'re": "are",
    "'ve": "have",
    "'ll": "will",
    "'m": "am",
    "'s": "'s",
    "'d": "'d",
}
# Endings that stand for more than one word.
READINGS = {"'s": ("is", "has"), "'d": ("would", "had")}
SYMBOLS = {"%": "percent", "&": "and", "+": "plus", "−": "minus", "°": "degrees"}
CURRENCIES = {"$": "dollar", "€": "euro", "£": "pound"}
# After "no", these show that it is an answer whether or not a comma is written.
AFTER_AN_ANSWER = (
    SUBJECTS
    | HESITATIONS
    | ARTICLES
    | _set(
        "it he she that this there those these my our no not but so and because like well just "
        "what if let"
    )
)


def is_adverb(word: str) -> bool:
    return word.endswith("ly") or word in ("just", "still", "also", "almost", "often")
