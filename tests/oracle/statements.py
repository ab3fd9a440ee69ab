"""Random function bodies.

Every loaded value goes into `sum`, which every path returns, so that the compiler can neither
remove nor narrow a load. Only values from `indexes` and `table`, which nothing writes, affect
addresses and branches. One thread's accesses therefore do not depend on what other threads do.
"""

from contextlib import contextmanager

from expressions import Expressions, cast

POINTER_COUNT = 6
ELEMENT_TYPES = ["int"] * 5 + ["unsigned char", "short", "long long"]
MAX_DEPTH = 3


class Function:
    """One function under construction. Its callees are appended to `definitions` first."""

    def __init__(self, rng, name, definitions, depth=0):
        self.rng = rng
        self.name = name
        self.definitions = definitions
        self.depth = depth
        self.expressions = Expressions(rng)
        self.pointers = []
        self.lines = []
        self.name_count = 0
        self.loop_depth = 0
        self.argument_index = rng.randrange(POINTER_COUNT)

    def emit(self, line):
        self.lines.append("    " * (self.depth + 1) + line)

    def define(self, signature):
        self.definitions.append("\n".join([signature, "{", *self.lines, "}"]))

    def make_name(self, prefix):
        self.name_count += 1
        return f"{prefix}{self.name_count}"

    def declare(self, type_name, value):
        name = self.make_name("v")
        self.emit(f"{type_name} {name} = {value};")
        self.expressions.variables.append(name)
        return name

    def declare_pointer(self, value):
        name = self.make_name("q")
        self.emit(f"int *{name} = {value};")
        self.pointers.append(name)
        return name

    def accumulate(self, value):
        self.emit(f"sum = sum * 31 + (uint64_t)({value});")

    @contextmanager
    def open_block(self, header, footer="}"):
        variable_count, pointer_count = len(self.expressions.variables), len(self.pointers)
        self.emit(f"{header} {{")
        self.depth += 1
        yield
        self.depth -= 1
        self.emit(footer)
        del self.expressions.variables[variable_count:], self.pointers[pointer_count:]

    @contextmanager
    def open_loop(self, header, footer="}"):
        unrolling = self.rng.choice(["", "", " 1", " 1", " 2", " 4"])
        if unrolling:
            self.emit(f"#pragma unroll{unrolling}")
        self.loop_depth += 1
        with self.open_block(header, footer):
            self.emit("COUNT_ITERATION();")
            yield
        self.loop_depth -= 1

    def take_argument_pointer(self):
        """Rotates through the buffers, so that one range seldom hides an error in another."""
        self.argument_index = (self.argument_index + 1) % POINTER_COUNT
        return f"in->pointers[{self.argument_index}]"

    def choose_pointer(self):
        if self.pointers and self.rng.random() < 0.7:
            return self.pointers[-1]
        return self.take_argument_pointer()

    def add_access(self, pointer=None, index=None):
        pointer = pointer or self.choose_pointer()
        index = index or self.expressions.make_index()
        is_aligned = pointer.startswith("in->pointers")
        element = self.rng.choice(ELEMENT_TYPES) if is_aligned else "int"
        forms = {
            f"sum = sum * 31 + LOAD({element}, {pointer}, {index});": 6,
            f"sum = sum * 31 + LOAD_READ_ONLY({element}, {pointer}, {index});": is_aligned,
            f"STORE({element}, {pointer}, {index}, ++sum);": 8,
            f"STORE_VECTOR({pointer}, {index}, ++sum);": is_aligned,
            f"ATOMIC_ADD({pointer}, {index});": 1,
        }
        self.emit(self.expressions.choose_weighted(forms))

    def add_variable(self):
        type_name = self.expressions.choose_type()
        self.declare(type_name, self.expressions.make_expression(type_name, self.rng.randint(1, 3)))

    def add_thread_index(self):
        type_name = self.expressions.choose_type()
        value = self.expressions.make_thread_index(type_name)
        self.declare(type_name, value)

    def add_exchange(self):
        """Must run before any branch, since every thread takes part."""
        exchange = self.rng.choice(["EXCHANGE_BY_SHUFFLE", "EXCHANGE_IN_SHARED_MEMORY"])
        value = Expressions(self.rng).make_thread_index("int")
        if self.rng.random() < 0.5:
            self.declare("int", f"{exchange}({value})")
        else:
            address = f"(unsigned long long)({self.take_argument_pointer()} + {value})"
            self.declare_pointer(f"(int *){exchange}({address})")

    def add_conditional_update(self):
        type_name = self.expressions.choose_type()
        name = self.declare(type_name, self.expressions.make_index())
        with self.open_block(f"if {self.expressions.make_condition()}"):
            self.emit(f"{name} = {self.expressions.make_expression(type_name, 1)};")
            if self.rng.random() < 0.5:
                self.add_access()

    def add_assignment(self):
        """Changes a variable of any enclosing block, which can be a loop's counter or limit."""
        expressions = self.expressions
        guard = self.rng.choice(["", f"if {expressions.make_condition()} "])
        if self.pointers and self.rng.random() < 0.4:
            pointer = self.rng.choice(self.pointers[-2:])
            step = expressions.make_leaf("int")
            update = self.rng.choice([f"+= {step}", f"= {self.take_argument_pointer()}"])
            self.emit(f"{guard}{pointer} {update};")
            return
        type_name = expressions.choose_type()
        name = self.rng.choice(expressions.variables[-3:])
        value = expressions.make_expression(type_name, 1)
        increment = f"ADD({cast(type_name, name)}, {expressions.make_uniform(type_name)})"
        self.emit(f"{guard}{name} = {self.rng.choice([value, increment])};")

    def add_guard(self):
        with self.open_block(f"if {self.expressions.make_condition()}"):
            self.add_statements()
        if self.rng.random() < 0.3:
            with self.open_block("else"):
                self.add_statements()

    def add_switch(self):
        with self.open_block(f"switch ({self.expressions.make_index()})"):
            for label in range(self.rng.randint(2, 6)):
                self.emit(f"case {label}:")
                self.add_access()
                self.emit(self.rng.choice(["break;", "break;", ";"]))

    def add_exit(self):
        jumps = ["return sum"] + ["break", "continue"] * (self.loop_depth > 0)
        comparison = self.expressions.make_condition()
        condition = self.rng.choice([comparison, f"(!{comparison})"])
        self.emit(f"if {condition} {self.rng.choice(jumps)};")

    def add_counted_loop(self):
        expressions = self.expressions
        type_name = expressions.choose_type()
        zero, one = cast(type_name, 0), cast(type_name, 1)
        limit = self.rng.choice([expressions.make_uniform] * 3 + [expressions.make_leaf])(type_name)
        start = self.rng.choice([zero, expressions.make_leaf(type_name)])
        step = self.rng.choice([one, one, expressions.make_uniform(type_name)])
        global_index = cast(type_name, "blockIdx.x * blockDim.x + threadIdx.x")
        grid_size = cast(type_name, "gridDim.x * blockDim.x")
        two = cast(type_name, 2)
        forms = {
            (start, f"< {limit}", f"ADD(@, {step})"): 6,
            (start, f"<= {limit}", f"ADD(@, {step})"): 2,
            (start, f"!= {limit}", f"ADD(@, {step})"): 1,
            (limit, f"> {start}", f"SUBTRACT(@, {step})"): 2,
            (limit, f">= {start}", f"SUBTRACT(@, {step})"): 1,
            (zero, f"< {self.rng.randint(2, 9)}", f"ADD(@, {one})"): 2,
            (global_index, f"< {limit}", f"ADD(@, {grid_size})"): 5,
            (limit, "> 0", f"DIVIDE(@, {two})"): 1,
            (one, f"< {limit}", f"MULTIPLY(@, {two})"): 1,
        }
        first, test, successor = expressions.choose_weighted(forms)
        follower_step = expressions.make_uniform(type_name)
        follower = self.rng.random() < 0.3 and self.declare(type_name, expressions.make_index())
        counter = self.declare(type_name, first)
        update = f"{counter} = {successor.replace('@', counter)}"
        if follower:
            update += f", {follower} = ADD({follower}, {follower_step})"
        if self.rng.random() < 0.8:
            loop = self.open_loop(f"for (; {counter} {test}; {update})")
        else:
            loop = self.open_loop("do", f"}} while ({update}, {counter} {test});")
        with loop:
            self.add_statements()

    def add_pointer_loop(self):
        start = self.choose_pointer()
        cursor = self.make_name("q")
        count = self.expressions.make_uniform("int")
        step = self.rng.choice(["1", "2", "blockDim.x"])
        self.emit(f"int *{cursor} = {start} + {self.expressions.make_leaf('int')};")
        comparison = self.rng.choice(["<", "<", "!="])
        with self.open_loop(f"for (; {cursor} {comparison} {start} + {count}; {cursor} += {step})"):
            self.add_access(cursor, self.rng.choice(["0", "0", "-1", "3"]))
        self.pointers.append(cursor)

    def add_swap_loop(self):
        first = self.declare_pointer(self.take_argument_pointer())
        second = self.declare_pointer(self.take_argument_pointer())
        counter = self.make_name("v")
        limit = self.expressions.make_uniform("int")
        with self.open_loop(f"for (int {counter} = 0; {counter} < {limit}; {counter}++)"):
            self.accumulate(f"LOAD(int, {first}, {self.expressions.make_index()})")
            self.emit(f"STORE(int, {second}, {self.expressions.make_index()}, sum);")
            self.emit(f"int *previous = {first}; {first} = {second}; {second} = previous;")

    def add_binary_search(self):
        key = self.expressions.make_leaf("int")
        low = self.declare("int", 0)
        high = self.declare("int", self.expressions.make_uniform("int"))
        with self.open_loop(f"while ({low} < {high})"):
            middle = self.declare("int", f"ADD({low}, {high}) >> 1")
            self.add_loaded_index(middle)
            value = self.expressions.variables[-1]
            self.emit(f"if ({value} < {key}) {low} = {middle} + 1; else {high} = {middle};")

    def add_loaded_index(self, index=None):
        index = index or self.expressions.make_index()
        self.accumulate(self.declare("int", f"LOAD(int, in->indexes, {index})"))

    def add_loaded_offset(self):
        slot = f"TABLE_POINTER_COUNT + ({self.expressions.make_index()} & 7)"
        offset = self.declare("int64_t", f"LOAD(int64_t, in->table, {slot})")
        self.accumulate(offset)
        self.add_access(f"((char *){self.take_argument_pointer()} + {offset})")

    def add_loaded_pointer(self):
        slot = f"{self.expressions.make_index()} & 7"
        self.accumulate(self.declare_pointer(f"(int *)LOAD(uint64_t, in->table, {slot})"))

    def add_atomic_index(self):
        ticket = f"ATOMIC_ADD({self.take_argument_pointer()}, {self.expressions.make_index()})"
        self.emit(f"STORE(int, {self.take_argument_pointer()}, {ticket} & 255, ++sum);")

    def add_derived_pointer(self):
        first, second = self.choose_pointer(), self.take_argument_pointer()
        offset = self.expressions.make_expression("int", 1)
        condition = self.expressions.make_condition()
        forms = {
            f"{first} + {offset}": 4,
            f"{first} - {offset}": 1,
            f"{condition} ? {first} : {second} + {offset}": 4,
            f"in->pointers[(unsigned){offset} % POINTER_COUNT]": 1,
            "in->biased + in->bias": 2,
            "(int *)((uint64_t)in->pointer_high << 32 | in->pointer_low)": 2,
            "(int *)((char *)in->pointers[0] + in->distance)": 2,
            f"(int *)(((uintptr_t)({first} + {offset}) + 127) & ~(uintptr_t)127)": 1,
            f"(int *)((uintptr_t){first} + (uint64_t){offset} * 4)": 1,
            f"{first} + ({second} - {first}) * ({condition} != 0)": 1,
        }
        self.add_access(self.declare_pointer(self.expressions.choose_weighted(forms)))

    def add_local_array(self):
        name = self.make_name("array")
        selector = f"{self.expressions.make_index()} & 3"
        if self.rng.random() < 0.5:
            values = ", ".join(self.expressions.make_expression("int", 1) for _ in range(4))
            self.emit(f"int {name}[] = {{{values}}};")
            self.emit(f"{name}[{self.expressions.make_index()} & 3] = in->k;")
            byte_index = f"{self.expressions.make_leaf('int')} & 15"
            if self.rng.random() < 0.3:
                self.emit(f"((unsigned char *){name})[{byte_index}] = in->c;")
            self.declare("int", f"{name}[{selector}]")
            # Later statements can assign to these.
            self.expressions.variables += [f"{name}[1]", f"{name}[in->c & 3]"]
        else:
            values = ", ".join(self.take_argument_pointer() for _ in range(4))
            self.emit(f"int *{name}[] = {{{values}}};")
            self.pointers += [f"{name}[1]", f"{name}[{selector}]"]

    def add_symbol_access(self, symbol=None):
        symbol = symbol or self.rng.choice(["device_symbol", "managed_symbol", "constant_symbol"])
        index = self.declare("unsigned", self.expressions.make_index())
        limit = self.rng.choice(["SYMBOL_LENGTH", 100, 7])
        if self.rng.random() < 0.5:
            self.emit(f"{index} %= {limit};")
        with self.open_block(f"if ({index} < {limit})"):
            if symbol == "constant_symbol":
                self.accumulate(f"LOAD(int, {symbol}, {index})")
            else:
                self.add_access(symbol, index)

    def create_callee(self):
        """The callee has the parameters `x` and `q`. Its nesting starts at the caller's depth."""
        callee = Function(self.rng, self.make_name(f"{self.name}_f"), self.definitions, self.depth)
        callee.expressions.variables.append("x")
        callee.pointers.append("q")
        return callee

    def add_call(self):
        callee = self.create_callee()
        callee.depth += 1
        is_by_value = self.rng.random() < 0.6
        if is_by_value:
            callee.emit("const struct arguments *in = &copy;")
        if self.rng.random() < 0.4:
            callee.add_symbol_access("callee_symbol")
        callee.add_statements()
        callee.emit("return sum;")
        parameter = "const struct arguments " + ("copy" if is_by_value else "*in")
        callee.define(
            f"NOINLINE uint64_t {callee.name}({parameter}, uint64_t sum, int *q, "
            f"{self.expressions.choose_type()} x)"
        )
        for _ in range(self.rng.choice([1, 1, 2])):
            self.emit(
                f"sum = {callee.name}({'*in' if is_by_value else 'in'}, sum, "
                f"{self.choose_pointer()}, {self.expressions.make_index()});"
            )

    def add_address_call(self):
        """The callee returns a pointer, and an index through an output parameter."""
        callee = self.create_callee()
        callee.emit("const struct arguments *in = &copy;")
        callee.emit(f"*output = {callee.expressions.make_expression('int', 2)};")
        condition = callee.expressions.make_condition()
        callee.emit(f"return {condition} ? q + x : {callee.take_argument_pointer()};")
        callee.define(
            f"NOINLINE int *{callee.name}(const struct arguments copy, int *q, int x, int *output)"
        )
        arguments = f"*in, {self.choose_pointer()}, {self.expressions.make_index()}"
        output = self.declare("int", 0)
        self.declare_pointer(f"{callee.name}({arguments}, &{output})")

    def add_statements(self):
        """Adds a few statements, the last of which is an access."""
        weights = {
            self.add_access: 3,
            self.add_variable: 7,
            self.add_thread_index: 2,
            self.add_conditional_update: 2,
            self.add_assignment: 2 + 5 * bool(self.loop_depth),
            self.add_exit: 5,
            self.add_loaded_index: 2,
            self.add_loaded_offset: 0.5,
            self.add_loaded_pointer: 0.7,
            self.add_atomic_index: 0.5,
            self.add_derived_pointer: 3,
            self.add_local_array: 1.5,
            self.add_symbol_access: 1,
            self.add_address_call: 0.7,
            self.add_switch: 0.3,
        }
        if self.depth < MAX_DEPTH:
            weights |= {
                self.add_guard: 7,
                self.add_counted_loop: 7,
                self.add_pointer_loop: 1,
                self.add_swap_loop: 0.7,
                self.add_binary_search: 0.5,
                self.add_call: 1.5,
            }
        for _ in range(self.rng.randint(0, 2) if self.depth else self.rng.randint(1, 3)):
            self.expressions.choose_weighted(weights)()
        self.add_access()


def generate_kernel(rng, name):
    """Returns the source of the kernel `name`, and of the functions that it calls."""
    definitions = []
    body = Function(rng, f"{name}_body", definitions)
    body.emit("uint64_t sum = 0;")
    body.add_thread_index()
    if rng.random() < 0.06:
        body.add_exchange()
    body.add_statements()
    body.emit("return sum;")
    body.define(f"INLINE uint64_t {body.name}(const struct arguments *in)")
    definitions.append(f"{rng.choice(['STRUCT', 'FLAT'])}_KERNEL({name}, {body.name})")
    return "\n\n".join(definitions)
