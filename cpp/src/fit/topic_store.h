#pragma once

#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "simd/sampler_kernels.h"
#include "transartm/collection.h"

namespace transartm {

// The sampled topic of every edge: in memory if the collection is, and otherwise in a temporary
// file that has no name, so that nothing is left behind.
class TopicStore {
 public:
  // Every edge starts with kNoTopic.
  explicit TopicStore(const Collection& data);

  void Read(size_t batch, std::vector<simd::Topic>& topics);
  void Write(size_t batch, std::span<const simd::Topic> topics);

  // For checkpoints. Restore throws FormatError unless every edge gets a topic below `num_topics`.
  std::string ToBytes();
  void Restore(std::string_view bytes, size_t num_topics);

 private:
  void Seek(size_t batch);

  std::vector<size_t> first_edges_{0};
  std::vector<bool> written_;
  std::vector<simd::Topic> in_memory_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace transartm
