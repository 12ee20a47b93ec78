#pragma once

#include <optional>

#include "transartm/collection.h"
#include "transartm/model_state.h"
#include "transartm/parameters.h"

// Keeping and reading a model's Lineage.

namespace transartm {

// That of a random start.
Lineage NewLineage(const Collection& data, uint64_t seed, size_t num_topics);
// Tells the topics that the default fit has found from any others of the same start. It regroups
// them, so that another setting or order of the data gives a topic another meaning.
void NoteFoundTopics(ModelState& state);

// Notes that the counters have just taken in `data`.
void NoteCounted(const Collection& data, Lineage& lineage);
// The share of its weight that `data` still has in the counters, if it is among those noted.
std::optional<double> CountedShare(const Lineage& lineage, const Collection& data);

// False if the model is known not to have gone on from `start`.
bool MayDescend(const Lineage& model, const Lineage& start);
// Whether both have counted one collection since `start`.
bool ShareNewData(const Lineage& a, const Lineage& b, const Lineage& start);
Lineage MergedLineage(const Lineage& a, const Lineage& b);

void StoreLineage(const Lineage& lineage, Parameters& settings);
Lineage LineageFrom(const Parameters& settings);

}  // namespace transartm
