#include "io/bigartm_names.h"

#include "io/text_fields.h"
#include "transartm/bigartm/batches.h"

namespace transartm::bigartm {
namespace {

class BatchesOf : public BatchSource {
 public:
  explicit BatchesOf(Collection data) : data_(std::move(data)) {}

  std::shared_ptr<const Batch> Load(size_t index) const override { return data_.LoadBatch(index); }
  bool in_memory() const override { return data_.in_memory(); }

 private:
  Collection data_;
};

Block Unnamed(bool bigartm) {
  return {std::string(UnnamedType(bigartm)), std::string(UnnamedModality(bigartm))};
}

Collection Renamed(const Collection& data, Renaming::Direction direction) {
  return {Renaming(direction, data.vocabulary()).Renamed(data.vocabulary()), data.statistics(),
          std::make_shared<BatchesOf>(data), data.metadata(), data.ordered()};
}

}  // namespace

Renaming::Renaming(Direction direction, const Vocabulary& vocabulary)
    : from_(Unnamed(direction == kToNative)), to_(Unnamed(direction == kToBigArtm)) {
  for (const auto& [type, modality] : vocabulary.blocks()) {
    if (type == to_.type) to_.type = from_.type;
    if (modality == to_.modality) to_.modality = from_.modality;
  }
}

std::shared_ptr<const Vocabulary> Renaming::Renamed(const Vocabulary& vocabulary) const {
  auto renamed = std::make_shared<Vocabulary>();
  for (const auto& [type, modality] : vocabulary.blocks()) {
    renamed->AddBlock({Type(type), Modality(modality)});
  }
  for (VertexId vertex = 0; vertex < vocabulary.size(); ++vertex) {
    renamed->Add(vocabulary.block_of(vertex), vocabulary.name(vertex));
  }
  return renamed;
}

Collection WithBigArtmNames(const Collection& data) { return Renamed(data, Renaming::kToBigArtm); }
Collection WithNativeNames(const Collection& data) { return Renamed(data, Renaming::kToNative); }

}  // namespace transartm::bigartm
