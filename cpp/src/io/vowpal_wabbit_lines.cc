#include "io/vowpal_wabbit_lines.h"

#include <utility>

#include "base/text.h"
#include "data/edge_checks.h"
#include "io/text_fields.h"
#include "transartm/error.h"

namespace transartm {
namespace {

constexpr size_t kFieldsBetweenStops = 1 << 16;
constexpr size_t kMostKnownBlocks = 8;

// Such as "1,5": surely meant as a number, so it must not pass as part of a name.
bool IsMalformedNumber(std::string_view text) {
  return text.find_first_not_of("0123456789+-.,") == text.npos &&
         text.find_first_of("0123456789") != text.npos;
}

[[noreturn]] void RefuseWeightIn(std::string_view field) {
  throw InvalidArgument("the weight in " + Quote(field) + " must be a number from 0 to " +
                        FormatNumber(kMaxEdgeWeight) +
                        ", such as 2.5; if the colon is part of the name, write it as \\x3a");
}

// Removes a number after the last colon from the field, and returns it.
inline std::optional<double> TakeWeight(std::string_view& field) {
  const size_t colon = field.rfind(':');
  if (colon == field.npos) return std::nullopt;
  const std::string_view suffix = field.substr(colon + 1);
  const std::optional<double> weight = ParseNumber(suffix);
  if (weight ? !IsValidWeight(*weight) : IsMalformedNumber(suffix)) RefuseWeightIn(field);
  if (weight) field = field.substr(0, colon);
  return weight;
}

}  // namespace

void VowpalWabbitLines::Add(std::string_view line, uint64_t number,
                            const std::function<void()>& may_stop) {
  std::string_view field = TakeField(line);
  if (field.empty()) return;
  Container& container = containers_.emplace_back(Container{.line = number});
  if (bigartm_ || field[0] != '|') {
    if (!bigartm_ && field.find('|') != field.npos) {
      throw InvalidArgument("the title " + Quote(field) +
                            " holds a bar; put a space before it if it starts a modality, or "
                            "write it as \\x7c");
    }
    container.title = Unescape(field, scratch_);
    field = TakeField(line);
  }
  const size_t first_edge = edges_.size();
  type_ = UnnamedType(bigartm_);
  SetModality({});
  for (size_t count = 1; !field.empty(); field = TakeField(line), ++count) {
    if (field[0] != '|') {
      AddVertex(field);
    } else if (!field.starts_with("||")) {
      SetModality(field.substr(1));
    } else {
      field.size() == 2 ? CloseTransaction() : SetType(field);
      SetModality({});
    }
    if (count % kFieldsBetweenStops == 0) may_stop();
  }
  EndType();
  container.num_edges = edges_.size() - first_edge;
}

void VowpalWabbitLines::Clear() {
  containers_.clear();
  edges_.clear();
  first_open_ = 0;
  vertices_.clear();
  shapes_.clear();
}

void VowpalWabbitLines::AddVertex(std::string_view field) {
  std::string_view name = field;
  const double weight = TakeWeight(name).value_or(1);
  if (name.empty()) {
    throw InvalidArgument(Quote(field) +
                          " is a weight without a name; if it is a name, write the colon as \\x3a");
  }
  if (!block_id_) block_id_ = FindBlock();
  vertices_.push_back(vocabulary_.Add(*block_id_, Unescape(name, scratch_)));
  edges_.push_back({weight * modality_weight_, 1});
}

void VowpalWabbitLines::SetModality(std::string_view field) {
  modality_weight_ = TakeWeight(field).value_or(1);
  modality_ = field;
  block_id_.reset();
}

BlockId VowpalWabbitLines::FindBlock() {
  if (!known_blocks_) known_blocks_ = &blocks_by_type_[type_];
  for (const auto& [modality, block] : *known_blocks_) {
    if (modality == modality_) return block;
  }
  const bool unnamed = modality_.empty() || modality_ == kBigArtmDefaultModality;
  const BlockId block = vocabulary_.AddBlock(
      {type_, std::string(unnamed ? UnnamedModality(bigartm_) : Unescape(modality_, scratch_))});
  if (known_blocks_->size() < kMostKnownBlocks) known_blocks_->emplace_back(modality_, block);
  return block;
}

void VowpalWabbitLines::SetType(std::string_view field) {
  std::string_view name = field.substr(2);
  if (name[0] == '|') throw InvalidArgument(Quote(field) + " needs a space after '||'");
  if (TakeWeight(name)) {
    throw InvalidArgument(Quote(field) +
                          " gives a transaction type a weight; set that in the model's "
                          "transaction_weights, or write the colon as \\x3a");
  }
  EndType();
  type_ = name == kBigArtmDefaultType ? UnnamedType(bigartm_) : Unescape(name, scratch_);
}

void VowpalWabbitLines::CloseTransaction() {
  const size_t size = edges_.size() - first_open_;
  if (size > 1) {
    const double weight = edges_[first_open_].weight;
    for (size_t x = first_open_ + 1; x < edges_.size(); ++x) {
      if (bigartm_ || edges_[x].weight == 1 || edges_[x].weight == weight) continue;
      const VertexId vertex = vertices_[vertices_.size() - (edges_.size() - x)];
      throw InvalidArgument("a transaction has one weight, that of its first vertex (" +
                            FormatNumber(weight) + "), but " + Quote(vocabulary_.name(vertex)) +
                            " has " + FormatNumber(edges_[x].weight));
    }
    edges_.resize(first_open_ + 1);
    edges_.back().num_vertices = size;
    type_has_joint_ = true;
  }
  first_open_ = edges_.size();
}

void VowpalWabbitLines::EndType() {
  known_blocks_ = nullptr;
  if (std::exchange(type_has_joint_, false)) shapes_[type_].has_joint = true;
  if (edges_.size() - first_open_ > 1) {
    Shapes& shapes = shapes_[type_];
    if (shapes.unclosed_groups++ == 0) shapes.first_unclosed_line = containers_.back().line;
  }
  first_open_ = edges_.size();
}

}  // namespace transartm
