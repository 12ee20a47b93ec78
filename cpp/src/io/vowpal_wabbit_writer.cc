#include <charconv>
#include <set>

#include "base/stop_check.h"
#include "base/text.h"
#include "io/file.h"
#include "io/text_fields.h"
#include "io/text_lines.h"
#include "transartm/io.h"
#include "transartm/limits.h"

namespace transartm {
namespace {

constexpr size_t kPieceBytes = 1 << 20;

class LineWriter {
 public:
  explicit LineWriter(const Collection& data) : vocabulary_(data.vocabulary()) {
    const std::vector<Block>& blocks = vocabulary_.blocks();
    for (size_t block = 0; block < blocks.size(); ++block) {
      if (data.statistics().joint_weights[block] > 0) joint_types_.insert(blocks[block].type);
    }
  }

  void Append(const Batch& batch, size_t container, std::string& text) {
    const size_t start = text.size();
    const std::string_view title = batch.container_ids[container];
    if (title.starts_with(kByteOrderMark)) text += ' ';  // or the reader would drop it
    AppendEscaped(title, text);
    const size_t after_title = text.size();
    SetType(kDefaultType);
    for (size_t x = batch.container_offsets[container]; x < batch.container_offsets[container + 1];
         ++x) {
      if (batch.weights[x] > 0) AppendEdge(batch.edge(x), batch.weights[x], text);
    }
    if (text.size() == after_title) text += " |";  // BigARTM refuses a title on its own
    if (text.size() - start > kMaxLineBytes) {
      throw InvalidArgument("container " + Quote(title) +
                            " needs a line longer than the limit of " + FormatBytes(kMaxLineBytes) +
                            "; save the collection to a folder");
    }
    text += '\n';
  }

 private:
  const Block& BlockOf(VertexId vertex) const {
    return vocabulary_.blocks()[vocabulary_.block_of(vertex)];
  }

  void SetType(std::string_view type) {
    type_ = type;
    closes_edges_ = joint_types_.contains(type);
    modality_ = kDefaultModality;
  }

  void AppendEdge(std::span<const VertexId> edge, float weight, std::string& text) {
    if (BlockOf(edge[0]).type != type_) {
      SetType(BlockOf(edge[0]).type);
      AppendEscaped(type_, text += " ||");
    }
    for (size_t i = 0; i < edge.size(); ++i) {
      if (BlockOf(edge[i]).modality != modality_) {
        modality_ = BlockOf(edge[i]).modality;
        text += " |";
        if (modality_ != kDefaultModality) AppendEscaped(modality_, text);
      }
      AppendEscaped(vocabulary_.name(edge[i]), text += ' ');
      if (i == 0 && weight != 1) {
        char digits[32];
        (text += ':').append(digits, std::to_chars(digits, std::end(digits), weight).ptr);
      }
    }
    if (closes_edges_) {
      text += " ||";
      modality_ = kDefaultModality;
    }
  }

  const Vocabulary& vocabulary_;
  std::set<std::string_view> joint_types_;
  // What a reader would take the next vertex for.
  std::string_view type_;
  std::string_view modality_;
  bool closes_edges_ = false;
};

}  // namespace

void WriteVowpalWabbit(const Collection& data, const std::filesystem::path& path,
                       const Monitor& monitor,
                       const std::function<std::string(std::string_view)>& compress) {
  AtomicFile file(path);
  StopCheck stop_check(monitor);
  std::string text;
  const auto flush = [&] {
    for (size_t at = 0; at < text.size(); at += kPieceBytes) {
      stop_check();
      const std::string_view piece = std::string_view(text).substr(at, kPieceBytes);
      compress ? file.Write(compress(piece)) : file.Write(piece);
    }
    text.clear();
  };
  LineWriter lines(data);
  for (size_t index = 0; index < data.num_batches(); ++index) {
    const std::shared_ptr<const Batch> batch = data.LoadBatch(index);
    for (size_t container = 0; container < batch->num_containers(); ++container) {
      lines.Append(*batch, container, text);
      if (text.size() >= kPieceBytes / 2) flush();
    }
    monitor.Report({"batches", index + 1, data.num_batches()});
  }
  flush();
  file.Commit();
}

}  // namespace transartm
