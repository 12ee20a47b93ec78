#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "transartm/dictionary.h"
#include "transartm/monitor.h"

// The file of proto/dictionary.proto. Errors are IoError where the system refuses, and FormatError
// for a file that is damaged or too new.

namespace transartm {

// Atomic: after any failure the old file is whole.
void SaveDictionary(const Dictionary& dictionary, const std::filesystem::path& path,
                    const Monitor& monitor = {});
Dictionary LoadDictionary(const std::filesystem::path& path, const Monitor& monitor = {});

// The same bytes, in memory.
std::string EncodeDictionary(const Dictionary& dictionary);
Dictionary DecodeDictionary(std::string_view bytes);

}  // namespace transartm
