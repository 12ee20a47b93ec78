#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "transartm/model.h"

// Finding unusual transactions.

namespace transartm {

class ThetaTracker;

struct SurpriseOptions {
  // Whether the model's counters hold these transactions, each of which is then taken out of Phi
  // before it is scored. By default, whether the collection is among the last 256 that were fitted.
  std::optional<bool> in_training;
  // If set, theta also draws on the containers' earlier transactions.
  const ThetaTracker* past = nullptr;
};

// By transaction type, the surprise per vertex of ordinary transactions.
using SurpriseReference = std::map<std::string, std::vector<double>>;

// Every vector has a value for each transaction, in the collection's order.
struct Surprises {
  // -ln p(x|d), with theta from the container's other transactions. A vertex that the model does
  // not know is less likely than any that it does.
  std::vector<double> surprise;
  // The same if topics and containers made no difference: -ln of the product of the vertices'
  // shares.
  std::vector<double> rarity;
  std::vector<uint32_t> num_vertices;
  std::vector<uint32_t> num_unknown;
  std::vector<uint32_t> types;  // positions in `type_names`
  std::vector<std::string> type_names;
  bool in_training = false;

  SurpriseReference AsReference() const;
  // The share of the transactions of each one's type that are at least as surprising per vertex.
  std::vector<double> PValues() const;
  // The same among those of `reference` and itself. A type that it lacks is rarer than all of it.
  std::vector<double> PValues(SurpriseReference reference) const;
};

Surprises Surprise(const MasterModel& model, const Collection& data,
                   const SurpriseOptions& options = {}, const Monitor& monitor = {});

}  // namespace transartm
