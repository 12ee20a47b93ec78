#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>

namespace transartm {

// A test with an empty folder of its own.
class FileTest : public testing::Test {
 protected:
  FileTest() {
    std::random_device random;
    do {
      folder_ = testing::TempDir() + "transartm-" + std::to_string(random());
    } while (!std::filesystem::create_directory(folder_));
  }
  ~FileTest() override { std::filesystem::remove_all(folder_); }

  size_t CountFiles() const {
    return std::distance(std::filesystem::recursive_directory_iterator(folder_), {});
  }

  static std::string Content(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  std::filesystem::path folder_;
};

// The message of the exception of this type that the call throws.
template <typename Exception, typename Call>
std::string MessageOf(Call call) {
  try {
    call();
  } catch (const Exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace transartm
