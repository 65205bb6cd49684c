"""The English that marks a prediction or a claim, and the talk that is neither.

Each pattern is matched against a gist: see `gist_of`.
"""

import re

from bot.proposing.gist import any_of

OPENERS = (
    r"(?:(?:and|but|or|so|then|well|now|okay|oh|yes|no(?= i | it | the )|right|all right|look|also|"
    r"anyway|actually|honestly|basically|again|because|cause|obviously|personally|frankly|"
    r"plus|just|for example|for instance|of course|in fact|to me|ultimately|maybe|probably) )*"
)
_ADVERBS = r"(?:(?:\w+ly|just|also|still|do|kind of|sort of|always|never|all|even|not) )*"
_IS = r"(?:is|are|'s)"

THINKS = any_of(
    rf"i {_ADVERBS}(?:think|believe|suspect|reckon|guess|feel|doubt)",
    rf"i (?:would|'d|will|am going to) {_ADVERBS}(?:say|argue)",
    rf"i am {_ADVERBS}(?:pretty |quite |very )?(?:convinced|sure|certain|confident)",
    r"in my (?:view|opinion)",
    rf"my (?:\w+ )?(?:view|take|opinion|belief|sense|claim|thesis|hypothesis) {_IS}",
)
FORETELLS = any_of(
    rf"(?<!which )(?<!what )(?<!\bas )(?:i|we) (?:am |are |will |would |'d )?"
    rf"(?:going to )?{_ADVERBS}"
    r"(?:predict|predicting|forecast|foresee|bet|betting|wager|anticipate|expect)"
    r"(?= (?!it\b|this\b|,)\S+ \S+ \S+)",
    r"(?:my|our) (?:\S+ ){0,4}(?:prediction|bet|forecast|guess|hunch|expectation)"
    r" (?:\S+ ){0,5}?(?:is|would be)(?= \S+ \S+ \S+)",
    r"(?:year|month|the) (?:, )?prediction (?:is|would be|that|there|i think)(?= \S+ \S+ \S+)",
    r"hunch that|mark my words|(?<=years , |.year , )i see",
)
FUTURE = any_of(
    r"(?<!\bi )(?<!free )(?<!\bthe )(?<!\bat )(?<!if you )will",
    rf"(?:is|are|'s|am) {_ADVERBS}(?:going|bound|likely|unlikely|set|about) to"
    r"(?! (?:the|a|an|my|your)\b)",
)
# "A tool that will help" describes, and foretells nothing.
DESCRIBED_FUTURE = any_of(
    r"(?:who|which|what|how|where|(?<!think )(?<!and )(?<!but )(?<!^)that) (?:(?:it|they|you|we) )?"
    r"(?:will|(?:is|are|'s) going to)"
)
# A change in the world, as opposed to what someone will do next.
CHANGE = any_of(
    r"becomes?|no longer|any ?more|eventually|finally|soon|ultimately|some ?day|the future",
    r"long (?:term|run)|continue|replaced?|disappear|go away|die|dead|fail|collapse|crash|win|lose",
    r"double|triple|halve|rise|fall|grow|shrink|overtake|dominate|mainstream|obsolete|bankrupt",
    r"(?:we|you) (?:will|are (?:\w+ )?going to) (?:\w+ )?see|there (?:will|(?:is|'s) going to) be",
    r"increase|decrease|decline|drop|(?:go|come) (?:up|down)|cheaper|expensive|emerge|survive",
    r"change|transform|disrupt|kill|succeed|take over|catch up|run out|more and more|from now on",
    r"at least|the (?:1 th|first)|major|never|(?:few|several|coming|couple of) (?:years|decades)",
)
MIGHT = any_of(r"might|may|could|probably|likely")

COMPARES = any_of(
    r"(?:more|less|fewer|better|worse|(?!rather|other)\w{3,}er) (?:\S+ ){0,5}than(?! \d)",
    rf"{_IS} {_ADVERBS}(?:1 of )?the (?:single )?(?:most|least|best|worst|only|\w{{3,}}est)",
    r"^the (?:single )?(?:most|best|worst|only|\w{3,}est)(?! case| 1)",
    rf"{_IS} {_ADVERBS}(?:much|way|far|a lot) (?:more|less|too|\w{{3,}}er)",
)
DENIES = any_of(
    rf"{_IS} {_ADVERBS}(?:not|never|no)",
    r"(?<!\bi )(?<!\bwe )(?<!you )(?:does|do|can) not",
    r"nobody|no 1|no such thing|i do not (?:think|believe)",
)
URGES = any_of(
    r"(?<!\bi )(?:should|must|ought to)",
    r"(?:people|everyone|everybody|\w{4,}s) (?:needs?|have|has) to",
)
JUDGES = any_of(
    r"(?:over|under) ?(?:rated|hyped|estimated?|valued|appreciated)|wrong|mistake|myth|nonsense",
    r"broken|useless|pointless|waste|dangerous|harmful|terrible|awful|stupid|bad|worse",
    r"(?:worst|best)(?! case)",
    r"essential|crucial|critical|important|impossible|inevitable|fundamental(?:ly)?|bottleneck",
    r"matters?|unfair|unsustainable|bubble|scam|dead|valuable|powerful|better|hard|harder|hardest",
    r"the (?:real |main |big |whole )?(?:problem|truth|reality|reason|key|secret|point|lesson)",
)
GENERALISES = any_of(
    r"(?:most|many|all|few) (?:of the )?(?:people|\w{4,}s)|every \w+|everyone|everybody|always",
    r"tends? to|in general|percent|turns out",
)
STATES = any_of(r"is|are|has|have|can|does|do|should|must|needs?|makes?|means?|tends?|matters?")
SUPPOSES = re.compile(r"\bif\b.*\b(?:would|'d)\b|\b(?:would|'d)\b.*\bif\b|^(?:imagine|suppose)\b")

# Signs that a sentence is about this conversation or the speaker's own life.
PERSONAL = any_of(r"i|me|my|we|us|our")
ADDRESSES = any_of(r"you|your")
PAST = any_of(r"was|were|had|did|went|said|came|got|took|thought|ago|used to|(?:i|we|they) \w+ed")
OWN_PLAN = any_of(
    rf"(?:i|we) {_ADVERBS}(?:will|(?:am|are) {_ADVERBS}going to)"
    r"(?! (?:\w+ )?(?:see|say|predict|bet|look back)\b)"
)
INSTRUCTS = any_of(rf"you {_ADVERBS}(?:will|are going to|can|want|have to|need|just)(?! see)|if")
HALTING = any_of(r"kind of|sort of|whatever|stuff|thing|or something|i do not know|blah|…|sorry")

# A question, also where nothing is punctuated.
ASKS = any_of(
    rf"^{OPENERS}(?:do|does|did|is|are|can|could|would|will|should|have) (?:you|we|they|there)",
    r"(?:what|how|why|where|when|who) (?:do|does|did|would|will|are|is|can|should) (?:you|we|i)",
    rf"^{OPENERS}(?:what|which|how|why) (?:\w+ )?(?:are|do|does|should|would|can|will)",
    r"do you (?:think|believe|feel)|not (?:\w+ )?sure (?:how|what|why)",
    rf"i (?:am )?(?:just )?(?:wonder|wondering|curious)|question {_IS}",
)
ADVERT = any_of(
    r"(?:sponsored|brought to you|supported in part) by|(?:our|today 's|episode 's) sponsors?",
    r"for sponsoring|(?:promo|discount|coupon|offer|use|use the) code \w+ (?:at|for|to get)",
    r"(?:promo|discount|coupon) code|support for (?:this|the) (?:show|podcast|episode)",
    r"free trial|percent off|money back guarantee|our friends at|word from our",
    r"(?:go|head|over) to (?:\w+ ){1,3}(?:com|io|ai|org|dev|fm)|visit (?:\w+ ){1,3}(?:com|io)",
)
_SHOW = any_of(
    r"welcome (?:to|back|everyone|everybody)|thanks?|hello|hi|hey|goodbye|bye|see you|join us",
    r"(?:this|the|next|last|today 's|our|an) (?:\w+ )?(?:episode|podcast|show notes|livestream)",
    r"(?:this|the|our) (?:show|call|meeting|chat|agenda|slide|video|channel)|our guests?",
    r"subscribe|patreon|sign up|check out|dot com|listeners?|unmute|mute|good (?:morning|evening)",
    rf"(?:i|we) {_ADVERBS}(?:will|(?:am|are) {_ADVERBS}going to|can|should|want to) {_ADVERBS}"
    r"(?:get (?:back |in)?to|get into|come back|talk|discuss|cover|start with|go (?:with|through|"
    r"over|ahead|next)|move on|ask|let you|leave|link|wrap|read|give you|tell you|explain|share|"
    r"show|see (?:\w+ )?(?:why|how|what|if|whether)|hear|dive|jump|"
    r"mention|touch on|take a break|be right back)",
    r"i (?:\w+ )?(?:love|like) (?:the way|how|that|your)|i (?:just )?wanted to",
    r"let (?:us|me)|more on that|(?:good|great|interesting) (?:question|point|prediction)",
)
RECAP = any_of(
    r"(?:you|he|she|they|who) (?:\w+ )?(?:said|says|mentioned|predicted|wrote|argued|told|claimed)",
    r"(?:he|she|they|you) (?:\w+ly )?(?:thinks?|believes?|argues?|claims?|predicts?)",
    r"(?<!\bi )(?<!that )(?:said|says|argues|argued|believes|thinks|predicts|told (?:me|us))",
    r"(?:has|have) been (?:talking|saying|arguing)|claims that|the prediction that",
    r"(?:your|his|her|their|(?!that|it|there|here|what)\w+ 's) (?!(?:my|a|the) )(?:\S+ ){0,3}"
    r"(?:predictions?|point|view|argument|thesis|take)",
    r"according to|(?:you|he|she|they) (?:are|is|were|was|'s) (?:saying|predicting|arguing)",
    r"(?:people|some|critics|experts|analysts|they) (?:\w+ )?(?:say|argue|claim|predict|assume)",
    r"predicted|(?:prediction|bet|forecast)s? (?:\S+ ){0,4}(?:was|were)|i thought",
    r"(?<!as )(?<!like )i said(?! earlier| before)",
    r"(?:was|were) (?:\w+ )?going to",
)
# Talk about predicting, which only counts against a sentence that makes no prediction outright.
ABOUT_PREDICTING = any_of(r"predictions?|predicting")
EXCLUDED = (ASKS, ADVERT, _SHOW, RECAP)
