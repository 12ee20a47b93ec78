#pragma once

#include <set>
#include <string>

#include "em/vertex_map.h"
#include "transartm/bigartm/master.h"

// What the members of Master share.

namespace transartm::bigartm {

// Throws InvalidArgument if one matrix would replace another.
void RequireDistinctNames(const Settings& settings);
// Without counters, Phi stands for them.
ModelState CurrentState(const Master& master, const Settings& settings);
// Where theta of the parent's topics starts, or null.
std::shared_ptr<const Matrix> ReusedPsi(const Master& master, const Settings& settings);
std::set<std::string> TypesOf(const Corpus& data);
// Throws InvalidArgument unless some token of the data is in the model and has a weight.
void RequireKnown(const Layout& layout, const Collection& data, const VertexMap& vertices);

}  // namespace transartm::bigartm
