#include "model/lineage.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/hash.h"
#include "base/settings.h"

namespace transartm {
namespace {

constexpr size_t kMostCounted = 256;
// Hashes are stored as doubles.
constexpr uint64_t kLargestHash = (uint64_t{1} << 53) - 1;

// The same however the collection is cut into batches, merges its transactions or numbers its
// vertices.
uint64_t Fingerprint(const Collection& data) {
  const Vocabulary& vocabulary = data.vocabulary();
  uint64_t hash = data.num_containers();
  for (VertexId vertex = 0; vertex < vocabulary.size(); ++vertex) {
    const double weight = data.statistics().vertex_weights[vertex];
    if (weight == 0) continue;
    // Merged fractions have been rounded, so only the first bits can be trusted.
    const uint64_t leading_bits = std::bit_cast<uint64_t>(weight * (1 + 1e-5)) >> 44;
    const auto& [type, modality] = vocabulary.blocks()[vocabulary.block_of(vertex)];
    hash += HashText(HashText(HashText(leading_bits, type), modality), vocabulary.name(vertex));
  }
  return hash & kLargestHash;
}

uint64_t HashFrom(double number) {
  RequireRange("lineage", number, 0, static_cast<double>(kLargestHash));
  return static_cast<uint64_t>(number);
}

void NoteCounted(const Lineage::Counted& counted, Lineage& lineage) {
  std::erase_if(lineage.counted,
                [&](const auto& old) { return old.fingerprint == counted.fingerprint; });
  lineage.counted.push_back(counted);
  if (lineage.counted.size() > kMostCounted) lineage.counted.erase(lineage.counted.begin());
}

const Lineage::Counted* Find(const Lineage& lineage, uint64_t fingerprint) {
  const auto found =
      std::ranges::find(lineage.counted, fingerprint, &Lineage::Counted::fingerprint);
  return found == lineage.counted.end() ? nullptr : &*found;
}

}  // namespace

Lineage NewLineage(const Collection& data, uint64_t seed, size_t num_topics) {
  return {.origin = Combine(Combine(Fingerprint(data), seed), num_topics) & kLargestHash};
}

void NoteFoundTopics(ModelState& state) {
  uint64_t hash = state.lineage.origin;
  for (size_t block = 0; block < state.topic_mass->rows(); ++block) {
    for (const float mass : (*state.topic_mass)[block]) {
      hash = Combine(hash, std::bit_cast<uint32_t>(mass));
    }
  }
  state.lineage.origin = hash & kLargestHash;
}

void NoteCounted(const Collection& data, Lineage& lineage) {
  NoteCounted({Fingerprint(data), lineage.forgetting}, lineage);
}

std::optional<double> CountedShare(const Lineage& lineage, const Collection& data) {
  const Lineage::Counted* found = Find(lineage, Fingerprint(data));
  if (!found) return std::nullopt;
  return std::exp(found->forgetting - lineage.forgetting);
}

bool MayDescend(const Lineage& model, const Lineage& start) {
  return model.origin == start.origin && model.forgetting >= start.forgetting &&
         (start.counted.empty() || model.counted.size() == kMostCounted ||
          Find(model, start.counted.back().fingerprint));
}

bool ShareNewData(const Lineage& a, const Lineage& b, const Lineage& start) {
  return std::ranges::any_of(a.counted, [&](const Lineage::Counted& counted) {
    return Find(b, counted.fingerprint) && !Find(start, counted.fingerprint);
  });
}

Lineage MergedLineage(const Lineage& a, const Lineage& b) {
  Lineage merged{a.origin, std::min(a.forgetting, b.forgetting)};
  for (const Lineage* source : {&b, &a}) {
    for (auto [fingerprint, forgetting] : source->counted) {
      // Each keeps the larger share that it had in either.
      forgetting = merged.forgetting - (source->forgetting - forgetting);
      const Lineage::Counted* twin = Find(merged, fingerprint);
      if (!twin || twin->forgetting < forgetting) NoteCounted({fingerprint, forgetting}, merged);
    }
  }
  return merged;
}

void StoreLineage(const Lineage& lineage, Parameters& settings) {
  std::vector<double> numbers{static_cast<double>(lineage.origin), lineage.forgetting};
  for (const auto& [fingerprint, forgetting] : lineage.counted) {
    numbers.insert(numbers.end(), {static_cast<double>(fingerprint), forgetting});
  }
  settings.Set("lineage", std::move(numbers));
}

Lineage LineageFrom(const Parameters& settings) {
  const std::vector<double> numbers = settings.Numbers("lineage");
  if (numbers.empty()) return {};
  if (numbers.size() % 2 != 0) throw InvalidArgument("lineage has the wrong length");
  Lineage lineage{HashFrom(numbers[0]), numbers[1]};
  RequireRange("lineage", lineage.forgetting, 0, 1e300);
  for (size_t i = 2; i < numbers.size(); i += 2) {
    RequireRange("lineage", numbers[i + 1], -1e300, lineage.forgetting);
    lineage.counted.push_back({HashFrom(numbers[i]), numbers[i + 1]});
  }
  return lineage;
}

}  // namespace transartm
