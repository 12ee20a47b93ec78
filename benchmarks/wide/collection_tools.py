"""What can be done with a collection, and with its dictionary."""

import transartm as ta
from wide import peers
from wide.cases import artm_case, call_case, command_case, cpp_case
from wide.inputs import Input

SHAPES = ("purchases", "tiny", "vocabulary")

cpp_case("save batches", SHAPES, Input.batches)
for feature, call in {
    "save batches": lambda _, data: data.save("b"),
    "describe": lambda _, data: str(data.summary()),
    "filter": lambda _, data: data.filter(min_df=2),
    "split": lambda _, data: data.split(0.2, by="transactions"),
    "concat": lambda _, data: ta.Collection.concat([data, data]),
    "container_ids": lambda _, data: data.container_ids,
    "to_frame": lambda _, data: data.to_frame(),
    "to_counts": lambda given, data: data.to_counts(**given.block),
    "dictionary": lambda _, data: ta.Dictionary(data).to_frame(),
}.items():
    call_case(feature, SHAPES, call, Input.data)

artm_case("dictionary", ["purchases"], peers.bigartm_batches)
call_case(
    "cooccurrences",
    ["texts"],
    lambda _, data: ta.Dictionary(data).filter(max_size=2000).with_cooccurrences(data),
    Input.data,
)
call_case(
    "simulate", ["texts"], lambda given: ta.simulate(given.shape.containers * 100).transactions
)
command_case("describe", ["tiny", "vocabulary"], lambda given: ["info", given.batches()])
command_case(
    "split", ["purchases"], lambda g: ["split", g.batches(), "--share=0.2", "--train=a", "--test=b"]
)
