#pragma once

// Between Python's objects and Values. All of it needs the GIL.

#include <pybind11/pybind11.h>

#include <span>
#include <string_view>
#include <vector>

#include "regiondb/value.h"

namespace regiondb::python {

namespace py = pybind11;

/// Call it once, before the others.
void import_value_types();

/// It lasts as long as the object.
std::string_view utf8_of(py::handle text);
std::vector<Value> to_parameters(py::handle sequence);
py::tuple to_tuple(std::span<const Value> row);

}  // namespace regiondb::python
