// A scene's external fields, in a backend's memory.
#pragma once

#include "sim/device/backend.hpp"
#include "sim/gravity/fields/external_fields.hpp"

namespace laplace::gravity {

template <class Backend>
class BackendFields {
 public:
  BackendFields(const Backend& backend, const ExternalFields& fields)
      : analytic_(upload_any(backend, fields.analytic)),
        formulas_(upload_any(backend, fields.formulas)),
        steps_(upload_any(backend, fields.steps)) {}

  FieldSum built_in() const { return {analytic_.data(), static_cast<int>(analytic_.size())}; }
  FieldSum formulas() const {
    return {nullptr, 0, formulas_.data(), static_cast<int>(formulas_.size()), steps_.data()};
  }
  FieldSum all() const {
    return {analytic_.data(), static_cast<int>(analytic_.size()), formulas_.data(),
            static_cast<int>(formulas_.size()), steps_.data()};
  }

 private:
  template <class T>
  using Buffer = typename Backend::template Buffer<T>;

  template <class T>
  static Buffer<T> upload_any(const Backend& backend, const std::vector<T>& values) {
    return values.empty() ? Buffer<T>() : upload(backend, values);
  }

  Buffer<AnalyticField> analytic_;
  Buffer<FieldFormula> formulas_;
  Buffer<TapeStep> steps_;
};

}  // namespace laplace::gravity
