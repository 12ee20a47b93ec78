#include "transartm/simulation.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/draws.h"
#include "base/memory.h"
#include "base/settings.h"
#include "base/stop_check.h"
#include "transartm/limits.h"

namespace transartm {
namespace {

// Each part of a simulation has its own draws, so that one option changes only what it must.
enum Stream { kTheta, kPhi, kLengths, kEdges };

Draws DrawsFor(const SimulationOptions& options, Stream stream, size_t index) {
  return Draws(Combine(Combine(Mix(options.seed), stream), index));
}

// Walker's alias method: a draw from a discrete distribution takes constant time.
class AliasTable {
 public:
  explicit AliasTable(std::span<const float> weights) : cells_(weights.size()) {
    const double scale = weights.size() / std::accumulate(weights.begin(), weights.end(), 0.0);
    const auto heaviest =
        static_cast<uint32_t>(std::ranges::max_element(weights) - weights.begin());
    std::vector<double> left(weights.size());
    std::vector<uint32_t> light, heavy;
    for (uint32_t i = 0; i < weights.size(); ++i) {
      left[i] = weights[i] * scale;
      // This stands only where rounding leaves a cell unpaired.
      cells_[i] = {weights[i] > 0 ? 1.f : 0.f, heaviest};
      (left[i] < 1 ? light : heavy).push_back(i);
    }
    while (!light.empty() && !heavy.empty()) {
      const uint32_t taker = light.back(), giver = heavy.back();
      light.pop_back();
      cells_[taker] = {static_cast<float>(left[taker]), giver};
      left[giver] -= 1 - left[taker];
      if (left[giver] >= 1) continue;
      heavy.pop_back();
      light.push_back(giver);
    }
  }

  size_t Draw(Draws& draws) const {
    const double point = draws.Uniform() * static_cast<double>(cells_.size());
    const auto i = static_cast<size_t>(point);
    return point - static_cast<double>(i) < cells_[i].own_share ? i : cells_[i].alias;
  }

 private:
  struct Cell {
    float own_share;
    uint32_t alias;
  };
  std::vector<Cell> cells_;
};

size_t CountModalities(const SimulationOptions& options) {
  std::set<size_t> used;
  for (const auto& type : options.types) {
    if (type.empty()) throw InvalidArgument("types: each needs at least one modality");
    used.insert(type.begin(), type.end());
  }
  if (used.empty() || *used.rbegin() != used.size() - 1) {
    throw InvalidArgument("types must use the modalities 0, 1, 2 and so on, leaving none out");
  }
  return used.size();
}

void Check(const SimulationOptions& options) {
  RequireRange("num_topics", options.num_topics, 1, kMaxTopics);
  RequireRange("num_background_topics", options.num_background_topics, 0, options.num_topics - 1);
  RequireRange("num_classes", options.num_classes, 1,
               options.num_topics - options.num_background_topics);
  RequireRange("num_containers", options.num_containers, options.num_classes, 1e9);
  RequireRange("num_vertices", options.num_vertices, CountModalities(options), 1e8);
  RequireRange("num_edges", options.num_edges, 1, 1e12);
  RequireRange("sparsity", options.sparsity, 0, 1);
  RequireRange("dominance", options.dominance, 0, 1e6);
  RequireRange("dominant_share", options.dominant_share, 0, 1);
}

// Zeroes entries at random, sparing one if none would be left, and normalises the rest.
void Sparsen(std::span<float> values, double sparsity, Draws& draws) {
  const size_t spared = draws.Below(values.size());
  double sum = 0;
  for (float& value : values) sum += value *= draws.Uniform() >= sparsity;
  if (sum == 0) sum = values[spared] = 1;
  for (float& value : values) value = static_cast<float>(value / sum);
}

// The number of edges before each container, and then that of all.
std::vector<size_t> EdgeOffsets(const SimulationOptions& options) {
  Draws draws = DrawsFor(options, kLengths, 0);
  std::vector<double> sums{0};
  while (sums.size() <= options.num_containers) sums.push_back(sums.back() + 0.5 + draws.Uniform());
  std::vector<size_t> offsets;
  for (const double sum : sums)
    offsets.push_back(std::llround(sum / sums.back() * options.num_edges));
  return offsets;
}

std::vector<size_t> ChooseTypes(size_t num_types, Draws& draws) {
  std::vector<size_t> chosen;
  while (chosen.empty()) {
    for (size_t k = 0; k < num_types; ++k) {
      if (draws.Uniform() < 0.5) chosen.push_back(k);
    }
  }
  return chosen;
}

// Puts every vertex into the builder's vocabulary, and returns its id there.
std::vector<VertexId> AddVertices(const Vocabulary& source, SimulatedLayout layout,
                                  CollectionBuilder& builder) {
  builder.metadata().container_dtype = "int64";
  std::vector<VertexId> ids;
  for (VertexId v = 0; v < source.size(); ++v) {
    Block block = source.blocks()[source.block_of(v)];
    if (layout != SimulatedLayout::kTransactions) block.type = kDefaultType;
    if (layout == SimulatedLayout::kPlsa) block.modality = kDefaultModality;
    builder.metadata().modalities[block.modality].dtype = "int64";
    ids.push_back(builder.vocabulary().Add(builder.vocabulary().AddBlock(block), source.name(v)));
  }
  return ids;
}

}  // namespace

Simulation::Simulation(SimulationOptions options, const Monitor& monitor)
    : options_(std::move(options)) {
  Check(options_);
  const size_t num_modalities = CountModalities(options_);
  // A row of Phi also needs its name, and its cells in the alias tables.
  const double row_bytes = 3.0 * Matrix::BytesFor(1, options_.num_topics) + 64;
  RequireMemory(row_bytes * options_.num_vertices * options_.types.size(), "the simulated Phi");
  StopCheck stop_check(monitor);
  for (const auto& type : options_.types) {
    const std::string name = "type_" + std::to_string(type_blocks_.size());
    auto& blocks = type_blocks_.emplace_back();
    for (const size_t m : type) {
      blocks.push_back(vocabulary_.AddBlock({name, "modality_" + std::to_string(m)}));
      if (blocks.back() + 1 < block_starts_.size()) continue;
      const size_t end = (m + 1) * options_.num_vertices / num_modalities;
      for (size_t v = m * options_.num_vertices / num_modalities; v < end; ++v) {
        stop_check();
        vocabulary_.Add(blocks.back(), std::to_string(v));
      }
      block_starts_.push_back(static_cast<VertexId>(vocabulary_.size()));
    }
  }
  DrawTheta(monitor);
  DrawPhi(monitor);
}

void Simulation::DrawTheta(const Monitor& monitor) {
  const size_t num_subjects = options_.num_topics - options_.num_background_topics;
  theta_ = Matrix(options_.num_containers, options_.num_topics);
  StopCheck stop_check(monitor);
  for (size_t d = 0; d < theta_.rows(); ++d) {
    stop_check();
    Draws draws = DrawsFor(options_, kTheta, d);
    for (size_t t = 0; t < options_.num_topics; ++t) {
      const double mean = t % options_.num_classes == class_of(d) ? options_.dominance : 0;
      theta_[d][t] = t < num_subjects ? std::abs(mean + draws.Normal()) : draws.Uniform();
    }
    Sparsen(theta_[d], options_.sparsity, draws);
  }
}

void Simulation::DrawPhi(const Monitor& monitor) {
  const size_t num_subjects = options_.num_topics - options_.num_background_topics;
  phi_ = Matrix(vocabulary_.size(), options_.num_topics);
  StopCheck stop_check(monitor);
  for (size_t block = 0; block + 1 < block_starts_.size(); ++block) {
    std::vector<float> column(block_starts_[block + 1] - block_starts_[block]);
    for (size_t t = 0; t < options_.num_topics; ++t) {
      stop_check();
      Draws draws = DrawsFor(options_, kPhi, block * options_.num_topics + t);
      for (float& value : column) {
        const bool dominant = draws.Uniform() < options_.dominant_share && t < num_subjects;
        value = std::abs(dominant * options_.dominance + draws.Normal());
      }
      Sparsen(column, options_.sparsity, draws);
      for (size_t i = 0; i < column.size(); ++i) phi_[block_starts_[block] + i][t] = column[i];
    }
  }
}

Collection Simulation::Draw(SimulatedLayout layout, Destination destination,
                            const Monitor& monitor) const {
  if (!destination.sink && layout == SimulatedLayout::kTransactions) {
    // An edge of two vertices takes 16 bytes.
    RequireMemory(16.0 * options_.num_edges, "the simulated edges");
  }
  StopCheck stop_check(monitor);
  std::vector<AliasTable> vertices;  // by block, then by topic
  for (size_t block = 0; block + 1 < block_starts_.size(); ++block) {
    std::vector<float> column(block_starts_[block + 1] - block_starts_[block]);
    for (size_t t = 0; t < options_.num_topics; ++t) {
      stop_check();
      for (size_t i = 0; i < column.size(); ++i) column[i] = phi_[block_starts_[block] + i][t];
      vertices.emplace_back(column);
    }
  }

  CollectionBuilder builder({.batch_edges = destination.batch_edges}, std::move(destination.sink));
  const std::vector<VertexId> ids = AddVertices(vocabulary_, layout, builder);
  const std::vector<size_t> offsets = EdgeOffsets(options_);
  std::vector<VertexId> edge;
  for (size_t d = 0; d < options_.num_containers; ++d) {
    builder.BeginContainer(std::to_string(d));
    Draws draws = DrawsFor(options_, kEdges, d);
    const std::vector<size_t> types = ChooseTypes(type_blocks_.size(), draws);
    const AliasTable topics(theta_[d]);
    for (size_t x = offsets[d]; x < offsets[d + 1]; ++x) {
      if (x % 1024 == 0) stop_check();
      const size_t t = topics.Draw(draws);
      edge.clear();
      for (const BlockId block : type_blocks_[types[draws.Below(types.size())]]) {
        const size_t place = vertices[block * options_.num_topics + t].Draw(draws);
        edge.push_back(ids[block_starts_[block] + place]);
      }
      if (layout == SimulatedLayout::kTransactions) {
        builder.AddEdge(edge);
      } else {
        for (const VertexId vertex : edge) builder.AddEdge({&vertex, 1});
      }
    }
    if (d % 256 == 0) monitor.Report({"containers", d, options_.num_containers});
  }
  return builder.Finish();
}

}  // namespace transartm
