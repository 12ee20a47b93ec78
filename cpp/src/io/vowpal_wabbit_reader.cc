#include <map>
#include <vector>

#include "base/text.h"
#include "io/text_fields.h"
#include "io/text_import.h"
#include "io/text_lines.h"
#include "io/vowpal_wabbit_lines.h"
#include "transartm/io.h"

namespace transartm {
namespace {

constexpr size_t kEdgesBetweenStops = 1 << 16;
constexpr VertexId kUnmapped = ~VertexId{0};

// Three lines of one number and then one of three are valid here too, and would give nonsense.
bool StartsLikeUci(std::string_view text) {
  std::vector<size_t> numbers_by_line;
  while (numbers_by_line.size() < 4 && !text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(line.size() + 1);
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    size_t numbers = 0;
    std::string_view field = TakeField(line);
    if (field.empty() || field[0] == '%') continue;
    for (; !field.empty(); field = TakeField(line), ++numbers) {
      if (!ParseNumber(field)) return false;
    }
    numbers_by_line.push_back(numbers);
  }
  return numbers_by_line == std::vector<size_t>{1, 1, 1, 3};
}

// What the parsers deliver to.
struct Import {
  CollectionBuilder builder;
  uint64_t containers = 0;
  uint64_t empty_containers = 0;
  bool has_titles = false;
  std::map<std::string, VowpalWabbitLines::Shapes> shapes;
};

class Parser : public ChunkParser {
 public:
  Parser(Import& import, bool bigartm) : import_(import), lines_(bigartm) {}

  void Parse(const TextChunk& chunk, const std::function<void()>& may_stop) override {
    if (chunk.first_line == 1 && StartsLikeUci(chunk.text)) {
      chunk.Refuse(1, "this looks like a UCI docword file; to read it so, name its `vocabulary`");
    }
    lines_.Clear();
    chunk.ForEachLine(
        [&](std::string_view line, uint64_t number) { lines_.Add(line, number, may_stop); });
  }

  void Deliver(const TextChunk& chunk, const std::function<void()>& may_stop) override {
    ids_.resize(lines_.vocabulary().size(), kUnmapped);
    blocks_.resize(lines_.vocabulary().blocks().size());
    next_edge_ = next_vertex_ = 0;
    for (const VowpalWabbitLines::Container& container : lines_.containers()) {
      try {
        DeliverContainer(container, may_stop);
      } catch (const InvalidArgument& fault) {
        chunk.Refuse(container.line, fault.what());
      }
    }
    for (const auto& [type, shapes] : lines_.shapes()) {
      VowpalWabbitLines::Shapes& all = import_.shapes[type];
      all.has_joint |= shapes.has_joint;
      if (all.unclosed_groups == 0) all.first_unclosed_line = shapes.first_unclosed_line;
      all.unclosed_groups += shapes.unclosed_groups;
    }
  }

 private:
  void DeliverContainer(const VowpalWabbitLines::Container& container,
                        const std::function<void()>& may_stop) {
    import_.builder.BeginContainer(container.title ? *container.title
                                                   : std::to_string(import_.containers));
    bool empty = true;
    for (const size_t end = next_edge_ + container.num_edges; next_edge_ < end;) {
      const auto [weight, size] = lines_.edges()[next_edge_++];
      if (weight != 0) {
        edge_.clear();
        for (size_t i = 0; i < size; ++i)
          edge_.push_back(IdOf(lines_.vertices()[next_vertex_ + i]));
        import_.builder.AddEdge(edge_, weight);
        empty = false;
      }
      next_vertex_ += size;
      if (next_edge_ % kEdgesBetweenStops == 0) may_stop();
    }
    ++import_.containers;
    import_.empty_containers += empty;
    import_.has_titles |= container.title.has_value();
  }

  // A vertex enters the collection's vocabulary on delivery, so its id owes nothing to threads.
  VertexId IdOf(VertexId own_id) {
    VertexId& id = ids_[own_id];
    if (id == kUnmapped) {
      const Vocabulary& own = lines_.vocabulary();
      Vocabulary& all = import_.builder.vocabulary();
      std::optional<BlockId>& block = blocks_[own.block_of(own_id)];
      if (!block) block = all.AddBlock(own.blocks()[own.block_of(own_id)]);
      id = all.Add(*block, own.name(own_id));
    }
    return id;
  }

  Import& import_;
  VowpalWabbitLines lines_;
  std::vector<VertexId> ids_;                   // in the collection, by the id in `lines_`
  std::vector<std::optional<BlockId>> blocks_;  // likewise
  size_t next_edge_ = 0;
  size_t next_vertex_ = 0;
  std::vector<VertexId> edge_;
};

void WarnOfUnclosedGroups(const TextSource& text, const Import& import, const Monitor& monitor) {
  for (const auto& [type, shapes] : import.shapes) {
    if (!shapes.has_joint || shapes.unclosed_groups == 0) continue;
    monitor.Warn(NameLine(text.name, shapes.first_unclosed_line) + ": the last vertices of type " +
                 Quote(type) +
                 " are not closed by '||', so each counts as a transaction of its own, while "
                 "others of that type are joined. Add '||' after them if they belong together, or "
                 "after each if not. Such places in the file: " +
                 std::to_string(shapes.unclosed_groups));
  }
}

}  // namespace

Collection ReadVowpalWabbit(const TextSource& text, const ReadOptions& options,
                            const Monitor& monitor) {
  Import import{MakeBuilder(options)};
  ParseChunks(text, options.num_threads, monitor,
              [&] { return std::make_unique<Parser>(import, options.bigartm); });
  ReportContainers(text, import.containers, import.empty_containers, monitor);
  WarnOfUnclosedGroups(text, import, monitor);
  if (!import.has_titles) import.builder.metadata().container_dtype = "int64";
  return import.builder.Finish();
}

Collection ReadVowpalWabbit(const std::filesystem::path& path, const ReadOptions& options,
                            const Monitor& monitor) {
  return ReadVowpalWabbit(TextSource::FromFile(path), options, monitor);
}

}  // namespace transartm
