"""English words that carry grammar rather than a subject."""

_BY_PART_OF_SPEECH = {
    "determiners": """a an the this that these those each every either neither some any no all both
        few many much more most less least several such other others another own same enough""",
    "pronouns": """i me my mine myself we us our ours ourselves you your yours yourself yourselves
        he him his himself she her hers herself it its itself they them their theirs themselves one
        ones someone somebody something anyone anybody anything everyone everybody everything
        nobody nothing none who whom whose which what whoever whatever whichever""",
    "prepositions": """about above across after against along among amongst around as at before
        behind below beneath beside besides between beyond by despite down during except for from
        in inside into of off on onto out outside over per since through throughout till to toward
        towards under unlike until up upon via with within without like""",
    "conjunctions": """and or nor but so yet because although though if unless whether while
        whereas than when whenever where wherever why how""",
    "verbs": """be am is are was were been being have has had having do does did doing done can
        cannot could may might must shall should will would ought get gets got getting""",
    "contractions": """i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd
        he'll she's she'd she'll it's it'd it'll they're they've they'd they'll that's there's
        here's what's who's where's how's let's isn't aren't wasn't weren't ain't haven't hasn't
        hadn't don't doesn't didn't can't couldn't mustn't shouldn't won't wouldn't could've
        should've would've""",
    "adverbs": """not very too also just only even ever never always often sometimes again already
        still now then here there thus hence therefore however otherwise instead rather quite
        almost really perhaps maybe indeed else once anyway somehow somewhat somewhere anywhere
        everywhere nowhere moreover furthermore meanwhile nevertheless well yes etc""",
}

ENGLISH_STOP_WORDS = frozenset(" ".join(_BY_PART_OF_SPEECH.values()).split())
