#include "transartm/matrix.h"

#include <algorithm>
#include <string>

#include "base/memory.h"

namespace transartm {

Matrix::Matrix(size_t rows, size_t columns) : rows_(rows), columns_(columns) {
  if (rows == 0 || columns == 0) return;
  RequireMemory(static_cast<double>(rows) * static_cast<double>(stride()) * sizeof(float),
                "a matrix of " + std::to_string(rows) + " x " + std::to_string(columns));
  storage_ = AllocateZeroed(BytesFor(rows, columns));
  data_ = static_cast<float*>(storage_.get());
}

Matrix::Matrix(const Matrix& other) : Matrix(other.rows_, other.columns_) {
  std::copy_n(other.data_, rows_ * stride(), data_);
}

void Matrix::swap(Matrix& other) noexcept {
  std::swap(rows_, other.rows_);
  std::swap(columns_, other.columns_);
  std::swap(storage_, other.storage_);
  std::swap(data_, other.data_);
}

}  // namespace transartm
