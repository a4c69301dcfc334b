#include "bindings/python/values.h"

#include <datetime.h>

#include <chrono>
#include <string>

#include "bindings/decimal_text.h"
#include "bindings/python/errors.h"

namespace regiondb::python {
namespace {

namespace chrono = std::chrono;

py::handle decimal_class;

py::object owned(PyObject* made) {
  if (made == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(made);
}

std::string type_name(py::handle object) { return Py_TYPE(object.ptr())->tp_name; }

Value decimal_from(py::handle number) { return bindings::parse_decimal(utf8_of(py::str(number))); }

Value integer_from(py::handle number) {
  int overflow = 0;
  const std::int64_t small = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
  return overflow == 0 ? Value(small) : decimal_from(decimal_class(number));
}

Date date_from(PyObject* date) {
  return chrono::year(PyDateTime_GET_YEAR(date)) / PyDateTime_GET_MONTH(date) /
         PyDateTime_GET_DAY(date);
}

Timestamp timestamp_from(py::handle object) {
  PyObject* const time = object.ptr();
  const Timestamp local = date_from(time) + chrono::hours(PyDateTime_DATE_GET_HOUR(time)) +
                          chrono::minutes(PyDateTime_DATE_GET_MINUTE(time)) +
                          chrono::seconds(PyDateTime_DATE_GET_SECOND(time)) +
                          chrono::microseconds(PyDateTime_DATE_GET_MICROSECOND(time));
  // A subclass is always asked, and so pandas's NaT fails and does not pass for the year 1.
  if (PyDateTime_CheckExact(time) && PyDateTime_DATE_GET_TZINFO(time) == Py_None) return local;
  const py::object offset = object.attr("utcoffset")();
  if (!PyDelta_Check(offset.ptr())) return local;
  return local - chrono::days(PyDateTime_DELTA_GET_DAYS(offset.ptr())) -
         chrono::seconds(PyDateTime_DELTA_GET_SECONDS(offset.ptr())) -
         chrono::microseconds(PyDateTime_DELTA_GET_MICROSECONDS(offset.ptr()));
}

Value to_value(py::handle object, std::size_t position) {
  PyObject* const raw = object.ptr();
  if (object.is_none()) return {};
  if (PyBool_Check(raw)) return raw == Py_True;
  if (PyLong_Check(raw)) return integer_from(object);
  if (PyUnicode_Check(raw)) return utf8_of(object);
  if (PyFloat_Check(raw)) return PyFloat_AS_DOUBLE(raw);
  if (PyBytes_Check(raw) || PyByteArray_Check(raw) || PyMemoryView_Check(raw)) {
    return Bytes{owned(PyBytes_FromObject(raw)).cast<std::string>()};
  }
  if (PyDateTime_Check(raw)) return timestamp_from(object);
  if (PyDate_Check(raw)) return date_from(raw);
  if (PyTime_Check(raw)) return utf8_of(object.attr("isoformat")());
  if (py::isinstance(object, decimal_class)) return decimal_from(object);
  // NumPy's scalars, which are no subclasses of Python's.
  if (type_name(object).starts_with("numpy.bool")) return PyObject_IsTrue(raw) == 1;
  if (type_name(object).starts_with("numpy.float")) return object.cast<double>();
  if (PyIndex_Check(raw)) return integer_from(owned(PyNumber_Index(raw)));
  fail(ErrorCode::invalid_argument, "parameter " + std::to_string(position) + " is of the type " +
                                        type_name(object) + ", which has no SQL type");
}

struct ToObject {
  py::object operator()(std::monostate /*null*/) const { return py::none(); }
  py::object operator()(bool truth) const { return py::bool_(truth); }
  py::object operator()(std::int64_t number) const { return py::int_(number); }
  py::object operator()(double number) const { return py::float_(number); }
  py::object operator()(Decimal number) const { return decimal_class(Value(number).to_string()); }
  py::object operator()(const std::string& text) const { return py::str(text); }
  py::object operator()(const Bytes& bytes) const { return py::bytes(bytes.data); }
  py::object operator()(Date date) const {
    const chrono::year_month_day day(date);
    return owned(PyDate_FromDate(int{day.year()}, unsigned{day.month()}, unsigned{day.day()}));
  }
  py::object operator()(Timestamp time) const {
    const Date date = chrono::floor<chrono::days>(time);
    const chrono::year_month_day day(date);
    const chrono::hh_mm_ss clock(time - date);
    const auto count = [](auto part) { return static_cast<int>(part.count()); };
    return owned(PyDateTime_FromDateAndTime(
        int{day.year()}, unsigned{day.month()}, unsigned{day.day()}, count(clock.hours()),
        count(clock.minutes()), count(clock.seconds()), count(clock.subseconds())));
  }
};

}  // namespace

void import_value_types() {
  PyDateTime_IMPORT;
  if (PyDateTimeAPI == nullptr) throw py::error_already_set();
  decimal_class = py::object(py::module_::import("decimal").attr("Decimal")).release();
}

std::string_view utf8_of(py::handle text) {
  Py_ssize_t size = 0;
  const char* const data = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (data == nullptr) throw py::error_already_set();
  return {data, static_cast<std::size_t>(size)};
}

std::vector<Value> to_parameters(py::handle sequence) {
  if (sequence.is_none()) return {};
  PyObject* const raw = sequence.ptr();
  if (PySequence_Check(raw) == 0 || PyUnicode_Check(raw) || PyBytes_Check(raw)) {
    fail(ErrorCode::invalid_argument,
         "parameters are a tuple or list with a value for each ?, and not of the type " +
             type_name(sequence));
  }
  // A tuple cannot change while its items are converted.
  const auto items = py::reinterpret_borrow<py::tuple>(owned(PySequence_Tuple(raw)));
  std::vector<Value> values;
  values.reserve(items.size());
  for (const py::handle item : items) values.push_back(to_value(item, values.size() + 1));
  return values;
}

py::tuple to_tuple(std::span<const Value> row) {
  py::tuple tuple(row.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    PyTuple_SET_ITEM(tuple.ptr(), i, std::visit(ToObject(), row[i].variant()).release().ptr());
  }
  return tuple;
}

}  // namespace regiondb::python
