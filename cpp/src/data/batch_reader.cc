#include "data/batch_reader.h"

namespace transartm {
namespace {

void AppendContainer(const Batch& from, size_t container, Batch& to) {
  const size_t first = from.container_offsets[container];
  const size_t last = from.container_offsets[container + 1];
  const auto entry = [&](size_t x) { return from.edge_offsets.empty() ? x : from.edge_offsets[x]; };
  for (size_t x = first; x < last && !from.edge_offsets.empty(); ++x) {
    to.edge_offsets.push_back(
        static_cast<uint32_t>(to.vertices.size() + entry(x + 1) - entry(first)));
  }
  to.vertices.insert(to.vertices.end(), from.vertices.data() + entry(first),
                     from.vertices.data() + entry(last));
  to.weights.insert(to.weights.end(), from.weights.data() + first, from.weights.data() + last);
  to.container_ids.push_back(from.container_ids[container]);
  to.container_offsets.push_back(static_cast<uint32_t>(to.num_edges()));
}

std::shared_ptr<const Batch> Load(const Collection* data, BatchPart part) {
  std::shared_ptr<const Batch> whole = data->LoadBatch(part.batch);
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
  if (data_.in_memory()) return Load(&data_, part);
  if (const auto* far = dynamic_cast<const PartSource*>(&data_.source()))
    return far->LoadPart(part);
  auto batch = ahead_.valid() && ahead_part_ == part ? ahead_.get() : Load(&data_, part);
  ahead_part_ = next;
  ahead_ = std::async(std::launch::async, Load, &data_, next);
  return batch;
}

std::shared_ptr<const Batch> BatchReader::Read(const BatchPart& part) {
  return Read(part, {(part.batch + 1) % data_.num_batches(), part.stripe, part.num_stripes});
}

}  // namespace transartm
