#include "fit/folds.h"

#include <algorithm>
#include <bit>

#include "em/remote_batches.h"

namespace transartm {
namespace {

// More would mix better, but a batch on disk is read once for each of its stripes.
constexpr size_t kPartsPerFold = 4;
// A fold has enough edges for its E-step to outweigh the M-step, and enough containers to be fair
// to every topic.
constexpr size_t kEdgesPerRow = 4;
constexpr size_t kFewestContainers = 16;
constexpr size_t kFewestFolds = 4;
constexpr size_t kMostFolds = 256;
// On a cluster each fold sends Phi to every machine, and must keep all of them busy.
constexpr size_t kMostRemoteFolds = 8;

}  // namespace

std::vector<std::vector<BatchPart>> Folds(const Collection& data, size_t num_rows) {
  const bool is_remote = RemoteBatches::Of(data) != nullptr;
  const size_t most = std::min(data.num_containers() / kFewestContainers,
                               std::clamp(data.num_edges() / (kEdgesPerRow * num_rows),
                                          kFewestFolds, is_remote ? kMostRemoteFolds : kMostFolds));
  std::vector<std::vector<BatchPart>> folds(std::bit_floor(std::max<size_t>(most, 1)));
  size_t stripes = is_remote ? folds.size() : 1;
  while (stripes < folds.size() && stripes * data.num_batches() < kPartsPerFold * folds.size()) {
    stripes *= 2;
  }
  for (size_t batch = 0; batch < data.num_batches(); ++batch) {
    for (size_t stripe = 0; stripe < stripes; ++stripe) {
      // The rotation spreads batches of fewer containers than stripes over the folds.
      const size_t own = (stripe + batch * stripes / folds.size()) % stripes;
      if (own >= data.statistics().batches[batch].containers) continue;
      folds[(batch * stripes + stripe) % folds.size()].push_back({batch, own, stripes});
    }
  }
  std::erase_if(folds, [](const auto& fold) { return fold.empty(); });
  return folds;
}

std::vector<BatchPart> Sample(const Collection& data, size_t edges) {
  if (data.num_edges() < 2 * edges) return WholeBatches(0, data.num_batches());
  const size_t batch_edges = std::max<size_t>(data.num_edges() / data.num_batches(), 1);
  const size_t count = std::min(data.num_batches(), std::max(kPartsPerFold, edges / batch_edges));
  std::vector<BatchPart> parts;
  for (size_t i = 0; i < count; ++i) {
    parts.push_back(
        {i * data.num_batches() / count, 0, std::max<size_t>(count * batch_edges / edges, 1)});
  }
  return parts;
}

}  // namespace transartm
