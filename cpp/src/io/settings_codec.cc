#include "io/settings_codec.h"

#include "transartm/error.h"

namespace transartm {
namespace {

enum ValueField { kIsText = 1, kNumbers, kStrings };
enum SpecField { kKind = 1, kParameters };
enum HistoryField { kUpdate = 1, kInferredWith, kScoreNames, kScoreValues };

}  // namespace

void WriteParameters(const Parameters& parameters, uint32_t field, wire::Writer& message) {
  for (const auto& [name, list] : parameters.values()) {
    wire::Writer value;
    if (const auto* strings = std::get_if<std::vector<std::string>>(&list)) {
      value.Varint(kIsText, true);
      for (const std::string& text : *strings) value.String(kStrings, text);
    } else {
      value.PackedFixed(kNumbers, std::get<std::vector<double>>(list));
    }
    message.Message(field, wire::WriteMapEntry(name, value.bytes()));
  }
}

void ReadParameter(wire::Reader entry, Parameters& parameters) {
  const auto [name, bytes] = wire::ReadMapEntry(entry);
  bool is_text = false;
  std::vector<double> numbers;
  std::vector<std::string> strings;
  for (wire::Reader value(bytes); value.Next();) {
    if (value.field() == kIsText) is_text = value.Varint() != 0;
    if (value.field() == kNumbers) value.AppendFixed(numbers);
    if (value.field() == kStrings) strings.emplace_back(value.String());
  }
  if (is_text ? !numbers.empty() : !strings.empty()) {
    throw InvalidArgument("a setting mixes numbers and text");
  }
  if (is_text) {
    parameters.Set(name, std::move(strings));
  } else {
    parameters.Set(name, std::move(numbers));
  }
}

wire::Writer WriteSpec(const Spec& spec) {
  wire::Writer message;
  message.String(kKind, spec.kind);
  WriteParameters(spec.parameters, kParameters, message);
  return message;
}

Spec ReadSpec(wire::Reader message) {
  Spec spec;
  while (message.Next()) {
    if (message.field() == kKind) spec.kind = message.String();
    if (message.field() == kParameters) ReadParameter(message.Message(), spec.parameters);
  }
  return spec;
}

wire::Writer WriteHistoryRow(const HistoryRow& row) {
  wire::Writer message;
  message.Varint(kUpdate, row.update);
  message.Varint(kInferredWith, row.inferred_with);
  std::vector<double> values;
  for (const auto& [name, value] : row.values) {
    message.String(kScoreNames, name);
    values.push_back(value);
  }
  message.PackedFixed(kScoreValues, values);
  return message;
}

HistoryRow ReadHistoryRow(wire::Reader message) {
  HistoryRow row;
  std::vector<double> values;
  while (message.Next()) {
    if (message.field() == kUpdate) row.update = message.Varint();
    if (message.field() == kInferredWith) row.inferred_with = message.Varint();
    if (message.field() == kScoreNames) row.values.emplace_back(message.String(), 0);
    if (message.field() == kScoreValues) message.AppendFixed(values);
  }
  if (values.size() != row.values.size()) throw InvalidArgument("not every score has one value");
  for (size_t i = 0; i < values.size(); ++i) row.values[i].second = values[i];
  return row;
}

}  // namespace transartm
