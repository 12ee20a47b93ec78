#include "io/model_file.h"

#include <algorithm>
#include <limits>

#include "base/memory.h"
#include "base/text.h"
#include "io/record_file.h"
#include "io/settings_codec.h"
#include "io/vocabulary_codec.h"

namespace transartm {
namespace {

enum ModelField {
  kTopicNames = 2,
  kMetadata,
  kSettings,
  kRegularizers,
  kScores,
  kHistory,
  kVocabulary,
  kMatrixChunks,
  kAttachmentChunks,
};
enum MatrixField { kMatrixName = 1, kRows, kColumns, kValues };
enum AttachmentField { kAttachmentName = 1, kSize, kData };

void CheckLayout(const StoredModel& model) {
  const Vocabulary& vocabulary = *model.vocabulary;
  std::vector<bool> begun(vocabulary.blocks().size());
  for (VertexId vertex = 0; vertex < vocabulary.size(); ++vertex) {
    const BlockId block = vocabulary.block_of(vertex);
    if (begun[block] && vocabulary.block_of(vertex - 1) != block) {
      throw InvalidArgument("the vertices of a block are not consecutive");
    }
    begun[block] = true;
  }
  for (const auto& [name, matrix] : model.matrices) {
    if (!matrix) throw InvalidArgument("the matrix " + Quote(name) + " is null");
    if ((name == "phi" || name == "counts") &&
        (matrix->rows() != vocabulary.size() || matrix->columns() != model.topic_names.size())) {
      throw InvalidArgument("the matrix " + Quote(name) + " is not vertices x topics");
    }
  }
}

void CheckValues(const std::string& name, const std::vector<float>& values) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  const float smallest = name == "phi" ? 0 : -kLargest;
  uint32_t faults = 0;  // without an early exit the loop is vectorised
  for (const float value : values) faults |= !(value >= smallest) | !(value <= kLargest);
  if (faults != 0) throw InvalidArgument("the matrix " + Quote(name) + " has a value out of range");
}

void AddRecord(uint32_t field, const wire::Writer& message, RecordWriter& records) {
  wire::Writer record;
  record.Message(field, message);
  records.Add(record);
}

// Even an empty matrix or attachment has one chunk.
void WriteMatrix(const std::string& name, const Matrix& matrix, RecordWriter& records) {
  const size_t rows = matrix.columns() == 0 ? 0 : matrix.rows();
  std::vector<float> values;
  size_t row = 0;
  do {
    for (values.clear(); row < rows && values.size() * sizeof(float) < kChunkBytes; ++row) {
      values.insert(values.end(), matrix[row].begin(), matrix[row].end());
    }
    CheckValues(name, values);
    wire::Writer chunk;
    chunk.String(kMatrixName, name);
    chunk.Varint(kRows, matrix.rows());
    chunk.Varint(kColumns, matrix.columns());
    chunk.PackedFixed(kValues, values);
    AddRecord(kMatrixChunks, chunk, records);
  } while (row < rows);
}

void WriteAttachment(const std::string& name, std::string_view bytes, RecordWriter& records) {
  for (size_t at = 0; at == 0 || at < bytes.size(); at += kChunkBytes) {
    wire::Writer chunk;
    chunk.String(kAttachmentName, name);
    chunk.Varint(kSize, bytes.size());
    chunk.Bytes(kData, bytes.substr(at, kChunkBytes));
    AddRecord(kAttachmentChunks, chunk, records);
  }
}

void Write(const StoredModel& model, RecordWriter::Output output, const Monitor& monitor,
           std::string_view kind) {
  CheckLayout(model);
  RecordWriter records(kind, std::move(output), monitor);
  wire::Writer head;
  head.Varint(kFormatVersionField, kFormatVersion);
  for (const std::string& name : model.topic_names) head.String(kTopicNames, name);
  head.Message(kMetadata, WriteMetadata(model.metadata));
  WriteParameters(model.settings, kSettings, head);
  for (const Spec& spec : model.regularizers) head.Message(kRegularizers, WriteSpec(spec));
  for (const Spec& spec : model.scores) head.Message(kScores, WriteSpec(spec));
  for (const HistoryRow& row : model.history) head.Message(kHistory, WriteHistoryRow(row));
  records.Add(head);
  WriteVocabulary(*model.vocabulary, kVocabulary, records);
  for (const auto& [name, matrix] : model.matrices) WriteMatrix(name, *matrix, records);
  for (const auto& [name, bytes] : model.attachments) WriteAttachment(name, bytes, records);
  records.Finish();
}

class ModelReader {
 public:
  explicit ModelReader(RecordReader& records) : records_(records), room_(records.size()) {}

  StoredModel Read() && {
    while (std::optional<wire::Reader> record = records_.Next()) {
      while (record->Next()) ReadField(*record);
    }
    records_.ExpectEnd();
    if (promised_ != 0) throw InvalidArgument("a matrix or attachment is incomplete");
    for (auto& [name, part] : matrices_) {
      model_.matrices[name] = std::make_shared<Matrix>(std::move(part.matrix));
    }
    model_.vocabulary = std::make_shared<Vocabulary>(std::move(vocabulary_));
    CheckLayout(model_);
    return std::move(model_);
  }

 private:
  struct PartMatrix {
    Matrix matrix;
    size_t filled_rows = 0;
  };

  void ReadField(const wire::Reader& record) {
    switch (record.field()) {
      case kTopicNames:
        return model_.topic_names.push_back(std::string(record.String()));
      case kMetadata:
        return ReadMetadata(record.Message(), model_.metadata);
      case kSettings:
        return ReadParameter(record.Message(), model_.settings);
      case kRegularizers:
        return model_.regularizers.push_back(ReadSpec(record.Message()));
      case kScores:
        return model_.scores.push_back(ReadSpec(record.Message()));
      case kHistory:
        return model_.history.push_back(ReadHistoryRow(record.Message()));
      case kVocabulary:
        return ReadVocabulary(record.Message(), vocabulary_);
      case kMatrixChunks:
        return ReadMatrixChunk(record.Message());
      case kAttachmentChunks:
        return ReadAttachmentChunk(record.Message());
    }
  }

  // Nothing is allocated that the file has no room to fill.
  void Promise(double bytes) {
    if (bytes > static_cast<double>(room_)) throw InvalidArgument("it is cut short");
    room_ -= static_cast<uint64_t>(bytes);
    promised_ += static_cast<uint64_t>(bytes);
  }

  void ReadMatrixChunk(wire::Reader chunk) {
    std::string name;
    uint64_t rows = 0, columns = 0;
    values_.clear();
    while (chunk.Next()) {
      if (chunk.field() == kMatrixName) name = chunk.String();
      if (chunk.field() == kRows) rows = chunk.Varint();
      if (chunk.field() == kColumns) columns = chunk.Varint();
      if (chunk.field() == kValues) chunk.AppendFixed(values_);
    }
    CheckValues(name, values_);
    if (!matrices_.contains(name)) {
      Promise(static_cast<double>(rows) * static_cast<double>(columns) * sizeof(float));
      matrices_[name].matrix = Matrix(rows, columns);
    }
    auto& [matrix, filled_rows] = matrices_[name];
    const size_t new_rows = columns == 0 ? 0 : values_.size() / columns;
    if (rows != matrix.rows() || columns != matrix.columns() ||
        new_rows * columns != values_.size() || new_rows > rows - filled_rows) {
      throw InvalidArgument("a chunk does not fit the matrix " + Quote(name));
    }
    for (size_t row = 0; row < new_rows; ++row) {
      std::copy_n(&values_[row * columns], columns, matrix.data(filled_rows++));
    }
    promised_ -= values_.size() * sizeof(float);
  }

  void ReadAttachmentChunk(wire::Reader chunk) {
    std::string name;
    uint64_t size = 0;
    std::string_view data;
    while (chunk.Next()) {
      if (chunk.field() == kAttachmentName) name = chunk.String();
      if (chunk.field() == kSize) size = chunk.Varint();
      if (chunk.field() == kData) data = chunk.Bytes();
    }
    std::string& bytes = model_.attachments[name];
    const auto [stated, is_first] = attachment_sizes_.emplace(name, size);
    if (is_first) {
      Promise(static_cast<double>(size));
      RequireMemory(static_cast<double>(size), "the attachment " + Quote(name));
      bytes.reserve(size);
    }
    if (size != stated->second || data.size() > size - bytes.size()) {
      throw InvalidArgument("a chunk does not fit the attachment " + Quote(name));
    }
    bytes += data;
    promised_ -= data.size();
  }

  RecordReader& records_;
  uint64_t room_;
  uint64_t promised_ = 0;  // bytes that chunks have announced and not yet brought
  StoredModel model_;
  Vocabulary vocabulary_;
  std::map<std::string, PartMatrix> matrices_;
  std::map<std::string, uint64_t> attachment_sizes_;
  std::vector<float> values_;
};

StoredModel Read(RecordReader records) {
  return Decoding(records.name(), [&] { return ModelReader(records).Read(); });
}

}  // namespace

void WriteModel(const StoredModel& model, const std::filesystem::path& path, const Monitor& monitor,
                std::string_view kind) {
  AtomicFile file(path);
  Write(model, [&](std::string_view bytes) { file.Write(bytes); }, monitor, kind);
  file.Commit();
}

StoredModel ReadModel(const std::filesystem::path& path, const Monitor& monitor,
                      std::string_view kind) {
  return Read({kind, path, monitor});
}

std::string EncodeModel(const StoredModel& model) {
  std::string encoded;
  Write(model, [&](std::string_view bytes) { encoded += bytes; }, {}, kModelKind);
  return encoded;
}

StoredModel DecodeModel(std::string_view bytes) {
  return Read({kModelKind, "the encoded model", bytes, {}});
}

}  // namespace transartm
