#include "transartm/surprise.h"

#include <algorithm>
#include <cmath>

#include "model/edge_scoring.h"
#include "model/lineage.h"
#include "transartm/error.h"

namespace transartm {
namespace {

// Below this share of their weight, transactions have left the counters.
constexpr double kForgotten = 1e-9;

// `own` is 1 if a transaction must be added to the reference, and 0 if it is there.
std::vector<double> TailShares(const Surprises& scored, SurpriseReference reference, double own) {
  double size = 0;
  for (auto& [type, values] : reference) {
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
      throw InvalidArgument("reference has a surprise that is not finite");
    }
    std::ranges::sort(values);
    size += static_cast<double>(values.size());
  }
  if (size == 0 && !scored.surprise.empty()) throw InvalidArgument("reference is empty");
  std::vector<const std::vector<double>*> by_type;
  for (const std::string& type : scored.type_names) by_type.push_back(&reference[type]);
  std::vector<double> shares(scored.surprise.size());
  for (size_t x = 0; x < shares.size(); ++x) {
    const std::vector<double>& values = *by_type[scored.types[x]];
    const auto above = values.end() - std::ranges::lower_bound(
                                          values, scored.surprise[x] / scored.num_vertices[x]);
    shares[x] = (static_cast<double>(above) + own) /
                ((values.empty() ? size : static_cast<double>(values.size())) + own);
  }
  return shares;
}

}  // namespace

SurpriseReference Surprises::AsReference() const {
  SurpriseReference reference;
  std::vector<std::vector<double>*> by_type;
  for (const std::string& type : type_names) by_type.push_back(&reference[type]);
  for (size_t x = 0; x < surprise.size(); ++x) {
    by_type[types[x]]->push_back(surprise[x] / num_vertices[x]);
  }
  return reference;
}

std::vector<double> Surprises::PValues() const { return TailShares(*this, AsReference(), 0); }

std::vector<double> Surprises::PValues(SurpriseReference reference) const {
  return TailShares(*this, std::move(reference), 1);
}

Surprises Surprise(const MasterModel& model, const Collection& data, const SurpriseOptions& options,
                   const Monitor& monitor) {
  const MasterModel snapshot = model.Snapshot();
  double share = CountedShare(snapshot.state()->lineage, data).value_or(0);
  if (share < kForgotten) share = 0;
  if (options.in_training) share = !*options.in_training ? 0 : share > 0 ? share : 1;
  ProcessorPool pool(snapshot.options()->num_threads, monitor);
  return ScoreEdges(snapshot, data, {.counted_share = share}, options.past, pool, monitor);
}

}  // namespace transartm
