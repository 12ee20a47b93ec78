#pragma once

#include <cstddef>

namespace transartm {

// Input past these limits is refused with InvalidArgument.
inline constexpr size_t kMaxTopics = 65'000;
inline constexpr size_t kMaxThreads = 1024;
inline constexpr size_t kMaxVertices = 2'000'000'000;
// Vertex occurrences in one batch, and so in one container. A batch must fit one protobuf message.
inline constexpr size_t kMaxBatchEntries = 100'000'000;
// A line of a Vowpal Wabbit or UCI file.
inline constexpr size_t kMaxLineBytes = 256'000'000;
// These two keep every float32 sum and quotient of the E-step finite.
inline constexpr double kMaxEdgeWeight = 1e13;
inline constexpr double kMaxTypeWeight = 1e6;

}  // namespace transartm
