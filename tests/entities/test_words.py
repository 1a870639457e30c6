from mvad_names.entities.inputs.activitynet import read_entities
from mvad_names.entities.sentences import tokenize
from mvad_names.entities.words import lemmas, nouns_and_verbs, object_queries, parse, vocabulary_words

CLASSES = {"woman", "man", "she", "camera", "jump", "rope", "shorts", "leaf"}


def test_queries_are_nouns_and_pronouns_less_abstract_ones():
    (document,) = parse([tokenize("Two women jump over her rope while speaking to the camera")])
    assert object_queries(document, CLASSES, ["camera"]) == [(1, "woman"), (4, "she"), (5, "rope")]
    assert [word.name for word in vocabulary_words(document, CLASSES)] == ["woman", "jump", "she", "rope", "camera"]


def test_plurals_find_their_class_and_empty_tokens_keep_their_place():
    (document,) = parse([["A", "", "man", "in", "shorts", "rakes", "the", "leaves"]])
    assert object_queries(document, CLASSES, []) == [(2, "man"), (4, "shorts"), (7, "leaf")]


def test_concepts_are_the_lemmas_of_nouns_and_verbs():
    assert nouns_and_verbs([tokenize("The children are lifting a red cup.")]) == [["child", "cup", "lift"]]


def test_lemmas_follow_the_dataset_s_pronouns():
    assert lemmas(["His", "them", "Dogs"]) == {"His": "he", "them": "they", "Dogs": "dog"}


def test_queries_find_the_annotated_words_of_real_sentences(shared_data):
    skeleton = read_entities([shared_data / "entities/anet_entities_cleaned_class_thresh50_test_skeleton.json"], {})
    events = skeleton.events[::30]
    queries = [object_queries(words, skeleton.classes, ["camera"]) for words in parse(own.tokens for own in events)]
    hits = [word in own for event, own in zip(events, queries, strict=True) for word in event.words]
    assert len(skeleton.events) == 8731
    assert sum(hits) / len(hits) >= 0.95
