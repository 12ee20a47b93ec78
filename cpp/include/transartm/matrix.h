#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace transartm {

// A dense float32 matrix. Rows start on 64-byte boundaries; the padding after each holds zeros.
class Matrix {
 public:
  static constexpr size_t kRowMultiple = 16;
  static constexpr size_t StrideFor(size_t columns) {
    return (columns + kRowMultiple - 1) / kRowMultiple * kRowMultiple;
  }
  static constexpr size_t BytesFor(size_t rows, size_t columns) {
    return rows * StrideFor(columns) * sizeof(float);
  }

  Matrix() = default;
  // Filled with zeros. Throws OutOfMemory where the process cannot hold it.
  Matrix(size_t rows, size_t columns);
  Matrix(const Matrix& other);
  Matrix(Matrix&& other) noexcept { swap(other); }
  Matrix& operator=(Matrix other) noexcept {
    swap(other);
    return *this;
  }

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  // Floats from the start of one row to the start of the next.
  size_t stride() const { return StrideFor(columns_); }
  bool empty() const { return rows_ == 0; }

  float* data(size_t row = 0) { return data_ + row * stride(); }
  const float* data(size_t row = 0) const { return data_ + row * stride(); }
  std::span<float> operator[](size_t row) { return {data(row), columns_}; }
  std::span<const float> operator[](size_t row) const { return {data(row), columns_}; }

 private:
  void swap(Matrix& other) noexcept;

  size_t rows_ = 0;
  size_t columns_ = 0;
  std::shared_ptr<void> storage_;
  float* data_ = nullptr;
};

}  // namespace transartm
