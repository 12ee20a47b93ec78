#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "io/bigartm_names.h"
#include "transartm/bigartm/master.h"

// From BigARTM's settings to the engine's options.

namespace transartm::bigartm {

// It acts only on the documents that stand for a parent's topics, so it is no option.
inline constexpr std::string_view kHierarchySparsing = "hierarchy_sparsing";

// 1 where nothing is listed, and otherwise 0 for a name that is not.
double ListedWeight(const std::map<std::string, double>& weights, const std::string& name);

// The topics or classes that the parameter `key` chooses among `known`, in that order: all where it
// is empty. Warns of the names that are not there.
std::vector<std::string> Chosen(const Part& part, const std::string& key,
                                const std::vector<std::string>& known, const Monitor& monitor);

// With weights for the layout's classes and for `types`, and without scores. With `renaming` they
// are those of a model for users, which holds only our own regularizers.
ModelOptions OptionsFor(const Settings& settings, const Layout& layout,
                        const std::set<std::string>& types, const Monitor& monitor,
                        const Renaming* renaming = nullptr);

}  // namespace transartm::bigartm
