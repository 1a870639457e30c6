"""The closed classes of English that naming people turns on. All entries are in lower case, without a full stop."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These make a surname into another person: Mrs. Hale is not Hale.
WIVES = _words("mrs madame madam mme lady frau senora signora missus")
MISSES = _words("miss mademoiselle mlle senorita fraulein")
TITLES_OF_WOMEN = (
    WIVES
    | MISSES
    | _words("ms dame queen princess duchess countess baroness empress sister mother aunt auntie grandma granny")
    | _words("mum mummy mom mommy mama grandmother")
)
TITLES_OF_MEN = _words(
    "mr mister monsieur herr senor signor sir lord king prince duke count baron emperor brother father uncle grandpa "
    "dad daddy papa grandad grandfather"
)
RANKS = _words(
    "dr doctor prof professor nurse coach judge reverend rev pastor rabbi bishop cardinal principal president senator "
    "sen governor gov mayor chancellor minister ambassador officer detective det inspector constable sheriff deputy "
    "marshal agent chief commissioner warden general gen colonel col major maj captain capt cpt lieutenant lt "
    "commander cmdr cdr admiral adm ensign sergeant sgt ssgt tsgt msgt gysgt sfc corporal cpl lcpl private pvt pfc "
    "specialist spc corpsman 1st 2nd pc wpc ds dci"
)
TITLES = TITLES_OF_WOMEN | TITLES_OF_MEN | RANKS
ABBREVIATIONS = _words(
    "mr mrs ms mme mlle dr prof rev sen gov det gen col maj capt cpt lt cmdr cdr adm sgt ssgt tsgt msgt gysgt sfc cpl "
    "lcpl pvt pfc spc st"
)
PARTICLES = _words("de del della di da du la le van von der den bin ibn al el")

ARTICLES = _words("the a an")
INDEFINITE = _words("a an another one two three four five several some many more other each every any no")
DETERMINERS = ARTICLES | INDEFINITE | _words("his their its our my your this these those")
PRONOUNS = _words("i you he she it we they")
LOCATIVES = _words("in inside into across through throughout outside within")
PREPOSITIONS = LOCATIVES | _words("of on at to from with by near over under along past toward towards behind beside")
AUXILIARIES = _words("is was has had does did will would can could must may might cannot")
SEX_OF_PRONOUN = {"he": "he", "his": "he", "himself": "he", "she": "she", "her": "she", "herself": "she"}
CALENDAR = _words(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july august "
    "september october november december christmas easter halloween thanksgiving"
)
# Given names that the word vectors take for the words that they also are.
NAMES_THAT_ARE_WORDS = _words(
    "amber art basil bill bob buck carol chuck cliff clay daisy dean dot drew faith frank gene ginger grace grant "
    "hazel heather holly hope hunter iris ivy jade jasmine joy lily mark mason max mike nick olive pat pearl penny pip "
    "poppy ray rob robin rose ruby sandy sue victor violet wade will"
)
# Anybody at all, so no one character.
ANYBODY = _words(
    "man woman boy girl child kid guy person baby teenager stranger figure somebody everybody nobody anybody people "
    "men women children camera crowd"
)
# What people do and things do not: these tell "Hope smiles" from "Smoke drifts".
HUMAN_VERBS = _words(
    "smile grin smirk laugh chuckle giggle frown scowl grimace wince pout nod shrug sigh gasp yawn sob weep cry blush "
    "wink blink squint glance gaze stare glare peer look watch listen notice speak talk say ask answer whisper shout "
    "yell sing read write walk stroll stride limp tiptoe jog step jump hop dance sit kneel crouch lean bow wave clap "
    "gesture point beckon salute eat drink sip kiss hug grab pick put hand hesitate wake sleep think wait"
)
