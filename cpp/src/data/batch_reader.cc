#include "data/batch_reader.h"

#include <algorithm>

namespace transartm {
namespace {

// Consecutive folds of a fit take stripes of the same few batches.
constexpr size_t kMostKept = 8;

void AppendContainer(const Batch& from, size_t container, Batch& to) {
  const size_t first = from.container_offsets[container];
  const size_t last = from.container_offsets[container + 1];
  for (size_t x = first; x < last && !from.edge_offsets.empty(); ++x) {
    to.edge_offsets.push_back(static_cast<uint32_t>(to.vertices.size() + from.first_entry(x + 1) -
                                                    from.first_entry(first)));
  }
  to.vertices.insert(to.vertices.end(), from.vertices.data() + from.first_entry(first),
                     from.vertices.data() + from.first_entry(last));
  to.weights.insert(to.weights.end(), from.weights.data() + first, from.weights.data() + last);
  to.container_ids.push_back(from.container_ids[container]);
  to.container_offsets.push_back(static_cast<uint32_t>(to.num_edges()));
}

std::shared_ptr<const Batch> Cut(std::shared_ptr<const Batch> whole, const BatchPart& part) {
  if (part.num_stripes == 1) return whole;
  auto stripe = std::make_shared<Batch>();
  if (!whole->edge_offsets.empty()) stripe->edge_offsets = {0};
  for (size_t d = part.stripe; d < whole->num_containers(); d += part.num_stripes) {
    AppendContainer(*whole, d, *stripe);
  }
  return stripe;
}

}  // namespace

std::vector<BatchPart> WholeBatches(size_t first, size_t last) {
  std::vector<BatchPart> parts;
  for (size_t batch = first; batch < last; ++batch) parts.push_back({batch});
  return parts;
}

std::shared_ptr<const Batch> BatchReader::Read(const BatchPart& part, const BatchPart& next) {
  if (data_.in_memory()) return Cut(data_.LoadBatch(part.batch), part);
  if (const auto* far = dynamic_cast<const PartSource*>(&data_.source()))
    return far->LoadPart(part);
  std::shared_ptr<const Batch> whole = Kept(part.batch);
  if (!whole) {
    whole =
        ahead_.valid() && ahead_index_ == part.batch ? ahead_.get() : data_.LoadBatch(part.batch);
    if (part.num_stripes > 1) kept_.emplace_back(part.batch, whole);
    if (kept_.size() > kMostKept) kept_.pop_front();
  }
  if (!Kept(next.batch) && !(ahead_.valid() && ahead_index_ == next.batch)) {
    ahead_index_ = next.batch;
    ahead_ = std::async(std::launch::async, &Collection::LoadBatch, &data_, next.batch);
  }
  return Cut(std::move(whole), part);
}

std::shared_ptr<const Batch> BatchReader::Kept(size_t index) const {
  const auto found = std::ranges::find(kept_, index, &KeptBatch::first);
  return found == kept_.end() ? nullptr : found->second;
}

std::shared_ptr<const Batch> BatchReader::Read(const BatchPart& part) {
  return Read(part, {(part.batch + 1) % data_.num_batches(), part.stripe, part.num_stripes});
}

}  // namespace transartm
