#include <algorithm>
#include <cmath>
#include <utility>

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "data/for_each_container.h"
#include "transartm/dictionary.h"

namespace transartm {
namespace {

constexpr VertexId kAbsent = std::numeric_limits<VertexId>::max();
// Memory is asked for this many bytes ahead.
constexpr size_t kMemoryStep = 256 << 20;

struct Occurrence {
  VertexId vertex;
  double weight;
};

struct Cell {
  VertexId partner = kAbsent;
  uint32_t df = 0;
  uint64_t counted_before = 0;  // a container's position
  double tf = 0;
};

// A hash table of the later vertices that one vertex has met. Tables that grow one by one never
// pause for long, nor hold two copies of everything.
class Row {
 public:
  // Adds to `allocated` the bytes that it takes.
  Cell& At(VertexId partner, size_t& allocated) {
    if (4 * used_ >= 3 * cells_.size()) {
      const std::vector<Cell> old =
          std::exchange(cells_, std::vector<Cell>(std::max<size_t>(4, 2 * cells_.size())));
      for (const Cell& cell : old) {
        if (cell.partner != kAbsent) Probe(cell.partner) = cell;
      }
      allocated += (cells_.size() - old.size()) * sizeof(Cell);
    }
    Cell& cell = Probe(partner);
    used_ += std::exchange(cell.partner, partner) == kAbsent;
    return cell;
  }

  std::vector<Cell> TakeSorted() {
    std::erase_if(cells_, [](const Cell& cell) { return cell.partner == kAbsent; });
    std::ranges::sort(cells_, {}, &Cell::partner);
    return std::move(cells_);
  }

 private:
  Cell& Probe(VertexId partner) {
    const size_t mask = cells_.size() - 1;
    size_t at = Mix(partner) & mask;
    while (cells_[at].partner != kAbsent && cells_[at].partner != partner) at = (at + 1) & mask;
    return cells_[at];
  }

  std::vector<Cell> cells_;
  size_t used_ = 0;
};

float Ppmi(double joint, double first, double second, double total) {
  return joint > 0 ? static_cast<float>(std::max(0.0, std::log(joint / first * total / second)))
                   : 0;
}

// Sorts the sequence and adds up the weights of each vertex.
void Merge(std::vector<Occurrence>& sequence) {
  std::ranges::stable_sort(sequence, {}, &Occurrence::vertex);
  size_t size = 0;
  for (const Occurrence occurrence : sequence) {
    if (occurrence.vertex == kAbsent) break;
    if (size > 0 && sequence[size - 1].vertex == occurrence.vertex) {
      sequence[size - 1].weight += occurrence.weight;
    } else {
      sequence[size++] = occurrence;
    }
  }
  sequence.resize(size);
}

class PairCounter {
 public:
  PairCounter(const Vocabulary& vocabulary, const Monitor& monitor)
      : vocabulary_(vocabulary),
        stop_check_(monitor),
        rows_(vocabulary.size()),
        vertices_(vocabulary.size()),
        totals_(vocabulary.blocks().size()) {}

  void Add(std::span<const Occurrence> sequence, size_t window, size_t position) {
    for (size_t i = 0; i < sequence.size(); ++i) {
      const auto [u, weight] = sequence[i];
      if (u == kAbsent) continue;
      Count(vertices_[u], 0, position);
      const size_t reach = std::min(window, sequence.size() - i - 1);
      for (const auto& [v, other_weight] : sequence.subspan(i + 1, reach)) {
        if (v == kAbsent || v == u) continue;
        const double tf = weight * other_weight;
        Count(rows_[std::min(u, v)].At(std::max(u, v), allocated_), tf, position);
        vertices_[u].tf += tf;
        vertices_[v].tf += tf;
        totals_[vocabulary_.block_of(u)] += 2 * tf;
      }
      if (reach > 64 || i % 64 == 0) stop_check_();
      if (allocated_ > granted_) {
        granted_ = allocated_ + kMemoryStep;
        // The result takes at most half as much again.
        RequireMemory(kMemoryStep + granted_ / 2.0,
                      "counting more pairs (filter the dictionary or narrow the window first)");
      }
    }
  }

  Cooccurrences Finish(const CooccurrenceOptions& options, size_t num_containers) {
    Cooccurrences pairs;
    for (VertexId u = 0; u < rows_.size(); ++u) {
      stop_check_();
      for (const Cell& cell : rows_[u].TakeSorted()) {
        if (cell.tf < options.min_tf || cell.df < options.min_df) continue;
        const Cell &first = vertices_[u], &second = vertices_[cell.partner];
        pairs.first.push_back(u);
        pairs.second.push_back(cell.partner);
        pairs.tf.push_back(static_cast<float>(cell.tf));
        pairs.df.push_back(cell.df);
        pairs.ppmi.push_back(Ppmi(cell.tf, first.tf, second.tf, totals_[vocabulary_.block_of(u)]));
        pairs.ppmi_df.push_back(Ppmi(cell.df, first.df, second.df, num_containers));
      }
    }
    return pairs;
  }

 private:
  static void Count(Cell& cell, double tf, size_t position) {
    cell.tf += tf;
    cell.df += std::exchange(cell.counted_before, position + 1) <= position;
  }

  const Vocabulary& vocabulary_;
  StopCheck stop_check_;
  std::vector<Row> rows_;
  std::vector<Cell> vertices_;  // n_u, and the containers of u
  std::vector<double> totals_;  // n, by modality
  size_t allocated_ = 0;
  size_t granted_ = kMemoryStep / 4;
};

}  // namespace

Dictionary Dictionary::WithCooccurrences(const Collection& data, const CooccurrenceOptions& options,
                                         const Monitor& monitor) const {
  if (options.window == 0u) throw InvalidArgument("window must be at least 1");
  if (options.window && !data.ordered()) {
    throw InvalidArgument(
        "a window needs the order of the words: read the collection with keep_order, or leave out "
        "the window to pair all vertices of a container");
  }
  if (!(options.min_tf >= 0)) {
    throw InvalidArgument("min_tf must be at least 0, not " + FormatNumber(options.min_tf));
  }
  const std::vector<std::optional<VertexId>> matches = Match(data.vocabulary());
  std::vector<std::optional<BlockId>> sequence_of;  // by block of the data
  for (const Block& block : data.vocabulary().blocks()) {
    sequence_of.push_back(vocabulary().FindBlock({"", block.modality}));
  }
  std::vector<std::vector<Occurrence>> sequences(vocabulary().blocks().size());
  PairCounter counter(vocabulary(), monitor);
  ForEachContainer(data, monitor, [&](const ContainerView& container) {
    for (size_t x = container.first_edge; x < container.last_edge; ++x) {
      for (const VertexId v : container.batch.edge(x)) {
        if (const auto sequence = sequence_of[data.vocabulary().block_of(v)]) {
          sequences[*sequence].push_back(
              {matches[v].value_or(kAbsent), container.batch.weights[x]});
        }
      }
    }
    for (std::vector<Occurrence>& sequence : sequences) {
      if (!options.window) Merge(sequence);
      counter.Add(sequence, options.window.value_or(sequence.size()), container.position);
      sequence.clear();
    }
  });
  Dictionary result = *this;
  result.cooccurrences_ =
      std::make_shared<Cooccurrences>(counter.Finish(options, data.num_containers()));
  return result;
}

}  // namespace transartm
