// The names that Python sees. regiondb/_native.pyi states their types.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <limits>

#include "bindings/python/cursor.h"
#include "bindings/python/values.h"

namespace regiondb::python {
namespace {

using namespace py::literals;
using SharedConnection = std::shared_ptr<Connection>;

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 asks for this signature.
void raise_in_python(std::exception_ptr thrown) {
  const auto errors = [] { return py::module_::import("regiondb._errors"); };
  const auto raise = [](const py::object& error) {
    PyErr_SetObject(py::type::handle_of(error).ptr(), error.ptr());
  };
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const Exception& exception) {
    // As bytes, since it may name a path that is no UTF-8.
    raise(
        errors().attr("error_of")(to_string(exception.error().code), py::bytes(exception.what())));
  } catch (const Unusable& unusable) {
    raise(errors().attr("InterfaceError")(unusable.what()));
  }
}

void define_connection(py::class_<Connection, SharedConnection>& type) {
  const auto on_link = [](void (Link::*call)()) {
    return [call](Connection& self) { self.run([&](Link& link) { (link.*call)(); }); };
  };
  type.def(py::init<const std::filesystem::path&, const Settings&>())
      .def("cursor", [](const SharedConnection& self) { return std::make_unique<Cursor>(self); })
      .def(
          "execute",
          [](const SharedConnection& self, const py::str& sql, py::handle parameters) {
            auto cursor = std::make_unique<Cursor>(self);
            cursor->execute(sql, parameters);
            return cursor;
          },
          "sql"_a, "parameters"_a = py::none(), "Runs a statement on a new cursor.")
      .def(
          "executemany",
          [](const SharedConnection& self, const py::str& sql, const py::iterable& sets) {
            auto cursor = std::make_unique<Cursor>(self);
            cursor->execute_many(sql, sets);
            return cursor;
          },
          "sql"_a, "parameter_sets"_a, "Runs a write for each set of values, on a new cursor.")
      .def("commit", on_link(&Link::commit), "Raises ConflictError if it must be run again.")
      .def("rollback", on_link(&Link::rollback))
      .def("interrupt", &Connection::interrupt, "Cancels what another thread is running.")
      .def("close", &Connection::close, "Rolls back what is not committed.")
      .def_property_readonly(
          "in_transaction",
          [](Connection& self) {
            return self.run([](Link& link) { return link.session.in_transaction(); });
          })
      .def_property(
          "autocommit",
          [](Connection& self) { return self.run([](Link& link) { return link.autocommit; }); },
          [](Connection& self, bool autocommit) {
            self.run([&](Link& link) {
              if (autocommit) link.commit();
              link.autocommit = autocommit;
            });
          })
      .def("__enter__",
           [](const SharedConnection& self) {
             self->run([](Link& link) { link.begin(); });
             return self;
           })
      .def("__exit__", [](Connection& self, py::handle raised, const py::args& /*rest*/) {
        const bool has_failed = !raised.is_none();
        self.run([&](Link& link) { has_failed ? link.rollback() : link.commit(); });
      });
}

void define_cursor(py::class_<Cursor>& type) {
  const auto itself = [](py::object self) { return self; };
  type.def(
          "execute",
          [](Cursor& self, const py::str& sql, py::handle parameters) {
            self.execute(sql, parameters);
            return &self;
          },
          "sql"_a, "parameters"_a = py::none(), py::return_value_policy::reference)
      .def(
          "executemany",
          [](Cursor& self, const py::str& sql, const py::iterable& sets) {
            self.execute_many(sql, sets);
            return &self;
          },
          "sql"_a, "parameter_sets"_a, py::return_value_policy::reference)
      .def("fetchone", &Cursor::fetch_one)
      .def(
          "fetchmany",
          [](Cursor& self, std::optional<std::size_t> size) {
            return self.fetch(size.value_or(self.array_size));
          },
          "size"_a = py::none())
      .def("fetchall",
           [](Cursor& self) { return self.fetch(std::numeric_limits<std::size_t>::max()); })
      .def("close", &Cursor::close)
      .def("setinputsizes", [](Cursor& /*self*/, const py::args& /*sizes*/) {})
      .def("setoutputsize", [](Cursor& /*self*/, const py::args& /*size*/) {})
      .def_property_readonly("description", &Cursor::description)
      .def_property_readonly("rowcount", &Cursor::row_count)
      .def_property_readonly("lastrowid", [](Cursor& /*self*/) { return py::none(); })
      .def_readonly("connection", &Cursor::connection)
      .def_readwrite("arraysize", &Cursor::array_size)
      .def("__iter__", itself)
      .def("__enter__", itself)
      .def("__exit__", [](Cursor& self, const py::args& /*raised*/) { self.close(); });
}

/// Iteration ends without a C++ exception, which would cost more than a lookup.
PyObject* next_of_cursor(PyObject* self) {
  try {
    py::object row = py::handle(self).cast<Cursor&>().fetch_one();
    return row.is_none() ? nullptr : row.release().ptr();
  } catch (py::error_already_set& error) {
    error.restore();
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const Exception&) {
    raise_in_python(std::current_exception());
  } catch (const Unusable&) {
    raise_in_python(std::current_exception());
  }
  return nullptr;
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  import_value_types();
  py::register_local_exception_translator(raise_in_python);
  Py_AtExit(close_all_stores);
  module.attr("version") = version();

  py::class_<Connection, SharedConnection> connection(module, "Connection");
  py::class_<Cursor> cursor(module, "Cursor", py::custom_type_setup([](PyHeapTypeObject* type) {
                              type->ht_type.tp_iternext = next_of_cursor;
                            }));
  define_connection(connection);
  define_cursor(cursor);
}

}  // namespace regiondb::python
