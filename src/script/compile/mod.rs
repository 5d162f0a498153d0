//! Turns one of a script's functions into a [`Program`], or says what keeps it in Lua.
//!
//! It walks Lua's bytecode with a [`Type`] for each of Lua's registers. An instruction that is
//! reached with other types is walked again, and so gets another copy of its code (basic block
//! versioning). That makes `a and b or c` plain: each path knows what it has. Calls of the script's
//! own functions are walked into, and so inlined.
//!
//! A copy of a value, or a constant, takes no op: the [`Slot`] notes which of the machine's registers
//! has it. Only where paths meet is each value moved to its own register, so that they can share
//! code.
//!
//! In a loop of `moves`, an op whose operands cannot change during the call is an *invariant*. It is
//! moved to the start of the program, and so runs only once.
//!
//! What a list holds is known for the [`Site`] that has made it. When a store shows more of that, the
//! whole function is compiled again.

mod flow;
mod library;
mod values;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use self::values::{Origin, Site, SiteId};
use super::bytecode::{Binary, Comparison, Instruction, Operand, Prototype, Run, Unary};
use super::effects::Node;
use super::program::{
    self, FIRST_CONSTANT, FloatOp, INVARIANTS, Label, Op, Program, Register, SCRATCH, Span,
};
use super::snapshot::{FunctionId, TableId, Value};
use super::{Code, Hook};

/// The maximum number of instructions to walk, counting every copy.
const MAX_VERSIONS: usize = 20_000;

/// Why a function stays in Lua.
#[derive(Clone, Debug)]
pub(super) struct Refusal {
    pub(super) line: Option<u64>,
    /// What the function does there, as in "makes a function".
    pub(super) reason: String,
}

/// A way to call one of the script's functions. Each gets a program of its own.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct Signature {
    pub(super) hook: Hook,
    pub(super) pile_len: Option<u8>,
    /// The [`Argument`]s, a byte each from the lowest up, so that signatures are quick to compare.
    pub(super) arguments: u64,
}

/// What is known of an argument before the call.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Argument {
    Absent,
    Integer,
    Text,
    List,
    False,
    True,
}

/// What the compiler knows about a value.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
enum Type {
    // The values of these are in registers.
    Integer,
    Float,
    Text,
    List(SiteId),
    /// All the items of a list, from `table.unpack`, as the last of a run of values.
    Items(SiteId),

    // These are their own values.
    Nil,
    Boolean(bool),
    Function(FunctionId),
    Library(&'static str),
    /// A constant table whose keys are names, such as `math`.
    Record(TableId),
    Globals,
    /// A value that nothing will read.
    Dead,
}

/// What one of Lua's registers holds, and in which of the machine's.
///
/// A slot whose value is in another slot's register is a copy. No slot is a copy of a copy.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
struct Slot {
    of: Type,
    at: Register,
}

/// A call that is being walked.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
struct Frame {
    function: FunctionId,
    /// The slot of its first register.
    base: usize,
    /// The index of the call's current instruction.
    at: usize,
}

/// Everything that is known at one point of a path. A path without a frame makes the machine give
/// up.
#[derive(Clone, Default, Eq, Hash, PartialEq)]
struct Path {
    frames: Vec<Frame>,
    /// The fields, and then the registers of each frame.
    slots: Vec<Slot>,
    /// Whether the outermost frame was entered by an [`Op::Call`].
    is_recursive: bool,
}

/// Why a path goes no further.
enum End {
    /// The path has ended, or has joined another.
    Done,
    /// Lua would raise an error, or do something unusual.
    GiveUp,
    Refuse(String),
}

/// A compiled comparison: an op that jumps, or a result that the types alone decide.
enum Test {
    Jump(Op),
    Known(bool),
}

/// The result of walking some code: a value if the path goes on, and otherwise why it has ended.
type Walked<T = ()> = Result<T, End>;

fn refuse<T>(reason: impl Into<String>) -> Walked<T> {
    Err(End::Refuse(reason.into()))
}

/// The state of one function's compilation.
struct Compiler<'a> {
    code: &'a Code,
    signature: Signature,
    facts: HashMap<FunctionId, Rc<flow::Facts>>,
    sites: Vec<Site>,
    site_ids: HashMap<Origin, SiteId>,
    pass: Pass,
    path: Path,
}

/// The output of one walk over the function.
#[derive(Default)]
struct Pass {
    program: Program,
    /// Where the code for each point starts.
    versions: HashMap<Path, Label>,
    /// The paths that are still to be walked, each with the op that jumps to it.
    waiting: Vec<(usize, Path)>,
    /// The ops that fill the registers [`INVARIANTS`].
    invariants: Vec<Op>,
    texts: HashMap<Arc<[u8]>, Span>,
    lists: HashMap<(TableId, SiteId), i64>,
    /// Whether the walk has learnt more about a site, so that its code is out of date.
    has_learnt: bool,
}

pub(super) fn compile(code: &Code, signature: Signature) -> Result<Program, Refusal> {
    let Some(&Value::Function(function)) = code.snapshot.hook(signature.hook) else {
        let reason = "is a function of the library".into();
        return Err(Refusal { line: None, reason });
    };
    let mut compiler = Compiler {
        code,
        signature,
        facts: HashMap::new(),
        sites: Vec::new(),
        site_ids: HashMap::new(),
        pass: Pass::default(),
        path: Path::default(),
    };
    loop {
        let result = compiler.walk_all(function);
        let mut pass = std::mem::take(&mut compiler.pass);
        if !pass.has_learnt {
            result?;
            let ops = &mut pass.program.ops;
            flow::shorten_jumps(ops);
            for label in ops.iter_mut().filter_map(Op::label) {
                *label += pass.invariants.len() as Label;
            }
            ops.splice(..0, pass.invariants);
            return Ok(pass.program);
        }
    }
}

impl Signature {
    fn argument(self, index: usize) -> Argument {
        use Argument::*;
        let byte = self.arguments.to_le_bytes().get(index).copied();
        [Absent, Integer, Text, List, False, True][usize::from(byte.unwrap_or(0))]
    }
}

impl Frame {
    fn new(function: FunctionId, base: usize) -> Frame {
        let at = 0;
        Frame { function, base, at }
    }
}

impl Slot {
    const fn new(of: Type, at: Register) -> Slot {
        Slot { of, at }
    }

    /// A value that needs no register.
    const fn fixed(of: Type) -> Slot {
        Slot::new(of, Register::MAX)
    }

    fn has_register(self) -> bool {
        use Type::*;
        matches!(self.of, Integer | Float | Text | List(_) | Items(_))
    }

    fn is_true(self) -> bool {
        !matches!(self.of, Type::Nil | Type::Boolean(false))
    }
}

const NIL: Slot = Slot::fixed(Type::Nil);
const DEAD: Slot = Slot::fixed(Type::Dead);

impl<'a> Compiler<'a> {
    fn walk_all(&mut self, function: FunctionId) -> Result<(), Refusal> {
        let base = self.code.layout.ids().len();
        self.path = Path::default();
        self.path.frames.push(Frame::new(function, base));
        let mut end = self.enter_hook().and_then(|()| self.walk());
        loop {
            match end {
                Ok(()) | Err(End::Done) => {}
                Err(End::GiveUp) => self.emit(Op::GiveUp),
                Err(End::Refuse(reason)) => {
                    let line = self.prototype().lines.get(self.frame().at).copied();
                    return Err(Refusal { line, reason });
                }
            }
            let Some((jump, path)) = self.pass.waiting.pop() else {
                return Ok(());
            };
            let ops = &mut self.pass.program.ops;
            let label = ops.len() as Label;
            *ops[jump].label().expect("it jumps") = label;
            self.path = path;
            end = self.walk();
        }
    }

    /// Gives the fields and the parameters their types.
    fn enter_hook(&mut self) -> Walked {
        for field in self.code.layout.ids() {
            let of = self.field_type(field)?;
            self.define(field, of)?;
        }
        for index in 0..self.prototype().parameters {
            let to = self.frame().base + index;
            let of = match self.signature.argument(index) {
                Argument::Absent => Type::Nil,
                Argument::Integer => Type::Integer,
                Argument::Text => Type::Text,
                Argument::List => self.list_of(Origin::Argument(index), Type::Integer)?,
                truth => Type::Boolean(truth == Argument::True),
            };
            self.define(to, of)?;
        }
        Ok(())
    }

    /// Follows the current path to its end.
    fn walk(&mut self) -> Walked {
        loop {
            let &Frame { base, at, .. } = self.path.frames.last().ok_or(End::GiveUp)?;
            let facts = self.facts()?;
            for (register, slot) in self.path.slots.iter_mut().skip(base).enumerate() {
                if facts.live[at] >> register & 1 == 0 {
                    *slot = DEAD;
                }
            }
            // A run with no length ends at the last slot.
            while self.path.slots.len() > base && self.path.slots.last() == Some(&DEAD) {
                self.path.slots.pop();
            }
            if facts.is_join[at] {
                self.settle(base);
            }
            let here = self.pass.program.ops.len();
            if let Some(&label) = self.pass.versions.get(&self.path) {
                self.emit(Op::Jump(label));
                return Ok(());
            } else if self.pass.versions.len().max(here) > MAX_VERSIONS {
                return refuse("has too many paths");
            }
            self.pass.versions.insert(self.path.clone(), here as Label);
            self.step(&self.prototype().code[at])?;
        }
    }

    /// Compiles one instruction, and moves on to the next.
    fn step(&mut self, instruction: &Instruction) -> Walked {
        let Frame { function, base, at } = self.frame();
        let mut next = at + 1;
        match *instruction {
            Instruction::Nothing => {}
            Instruction::Move(to, ref from) => {
                let value = self.operand(from)?;
                self.assign(base + to, value)?;
            }
            Instruction::FalseAndSkip(to) => {
                self.define(base + to, Type::Boolean(false))?;
                next += 1;
            }
            Instruction::Nils(ref registers) => {
                for to in registers.clone() {
                    self.assign(base + to, NIL)?;
                }
            }
            Instruction::SetUpvalue(upvalue, _) => {
                return refuse(sets(&self.prototype().upvalues[upvalue].name));
            }
            Instruction::Get(to, [ref table, ref key]) => {
                let table = self.operand(table)?;
                self.get(base + to, table, key)?;
            }
            Instruction::Method(to, [ref object, ref key]) => {
                let object = self.operand(object)?;
                if object.of != Type::Text {
                    return mismatch(&[object], "calls a method of what is no string");
                }
                let methods =
                    self.load(&Value::Table(super::Snapshot::STRING_METHODS), b"string")?;
                self.assign(base + to + 1, object)?;
                self.get(base + to, methods, key)?;
            }
            Instruction::Set([ref table, ref key, ref value]) => {
                let [table, value] = [self.operand(table)?, self.operand(value)?];
                self.set(table, key, value)?;
            }
            Instruction::NewTable(to) => {
                let of = Type::List(self.site(Origin::Constructor(function, at)));
                self.compute(base + to, of, Op::NewList)?;
            }
            Instruction::SetList(list, items, before) => {
                self.set_items(self.slot(base + list), &self.run(items), before)?;
            }
            Instruction::Binary(to, operator, [ref left, ref right]) => {
                let operands = [self.operand(left)?, self.operand(right)?];
                self.binary(base + to, operator, operands)?;
            }
            Instruction::Unary(to, operator, from) => {
                self.unary(base + to, operator, self.slot(base + from))?
            }
            Instruction::Concat(ref registers) => {
                let parts = self.path.slots[base + registers.start..base + registers.end].to_vec();
                self.concat(base + registers.start, &parts)?;
            }
            Instruction::Jump(target) if target <= at => {
                self.settle(base);
                let cost = flow::cost(self.prototype(), target, at);
                self.branch(Op::Repeat(cost, 0), target);
                return Err(End::Done);
            }
            Instruction::Jump(target) => next = target,
            Instruction::Compare(comparison, [ref left, ref right], expected) => {
                let operands = [self.operand(left)?, self.operand(right)?];
                match self.compare(comparison, operands, expected)? {
                    Test::Jump(jump) => {
                        self.branch(jump, at + 1);
                        next += 1;
                    }
                    Test::Known(truth) => next += usize::from(truth != expected),
                }
            }
            Instruction::Test(to, from, expected) => match self.slot(base + from) {
                value if value.is_true() == expected => self.assign(base + to, value)?,
                _ => next += 1,
            },
            Instruction::Call(arguments, results) => return self.call(arguments, results),
            Instruction::Return(values) => return self.return_values(values),
            Instruction::ForStart(first, exit) => self.start_for(base + first, exit)?,
            Instruction::ForNext(first, body) => {
                self.settle(base);
                self.define(base + first + 3, Type::Integer)?;
                let cost = flow::cost(self.prototype(), body, at);
                self.branch(Op::ForNext((base + first) as Register, cost, 0), body);
            }
            Instruction::Iterate(first, len) => self.next_item(base + first, len)?,
            Instruction::IterateNext(first, body) if self.slot(base + first + 4) != NIL => {
                next = body
            }
            Instruction::IterateNext(..) => {}
            Instruction::Closure(..) => return refuse("makes a function"),
            Instruction::Varargs(_) => return refuse("uses `...`"),
            Instruction::Close => return refuse("has a `<close>` variable"),
        }
        self.go_to(next);
        Ok(())
    }

    fn binary(&mut self, to: usize, operator: Binary, operands: [Slot; 2]) -> Walked {
        use Binary::*;
        let are_integers = operands.iter().all(|operand| operand.of == Type::Integer);
        let is_bitwise = matches!(operator, And | Or | Xor | ShiftLeft | ShiftRight);
        if !is_bitwise && (!are_integers || matches!(operator, Power | Divide)) {
            return self.float(to, FloatOp::Binary(operator), &operands);
        }
        let [left, right] = self.convert_both(operands, FloatOp::ToInteger)?;
        let is_power = |&number: &i64| number > 0 && number.count_ones() == 1;
        let power_of_two = self.constant_at(right).filter(is_power);
        let may_fail = matches!(operator, Modulo | FloorDivide);
        let is_invariant = self.is_invariant([left, right], may_fail);
        let to = if is_invariant {
            let register = INVARIANTS.start + self.pass.invariants.len() as Register;
            self.assign(to, Slot::new(Type::Integer, register))?;
            register
        } else {
            self.define(to, Type::Integer)?
        };
        let op = match (operator, power_of_two) {
            (Modulo, Some(power)) => Op::And(to, left, self.constant(power - 1)?),
            (FloorDivide, Some(power)) => Op::Halve(to, left, power.ilog2() as u8),
            (Add, _) => Op::Add(to, left, right),
            (Subtract, _) => Op::Subtract(to, left, right),
            (Multiply, _) => Op::Multiply(to, left, right),
            (Modulo, _) => Op::Modulo(to, left, right),
            (FloorDivide, _) => Op::FloorDivide(to, left, right),
            (And, _) => Op::And(to, left, right),
            (Or, _) => Op::Or(to, left, right),
            (Xor, _) => Op::Xor(to, left, right),
            (ShiftLeft, _) => Op::ShiftLeft(to, left, right),
            (ShiftRight, _) => Op::ShiftRight(to, left, right),
            (Power | Divide, _) => unreachable!("these give floats"),
        };
        if is_invariant {
            self.pass.invariants.push(op);
        } else {
            self.emit(op);
        }
        Ok(())
    }

    /// Whether the current op on these registers is to be an invariant. One that may fail must come
    /// before any test, which might guard it.
    fn is_invariant(&self, operands: [Register; 2], may_fail: bool) -> bool {
        use Instruction::{Compare, Test};
        let (prototype, Frame { base, at, .. }) = (self.prototype(), self.frame());
        // `moves` sets no field, and no other call of it starts before it ends.
        let is_in_moves = self.signature.hook == Hook::Moves && self.path.frames.len() == 1;
        let is_fixed = |register: Register| match usize::from(register).checked_sub(base) {
            Some(own) if register < FIRST_CONSTANT => flow::is_fixed(prototype, own),
            _ => true,
        };
        let jumps_back = |later| prototype.successors(later).any(|next| next <= at);
        let is_test = |earlier: &Instruction| matches!(earlier, Compare(..) | Test(..));
        is_in_moves
            && !self.path.is_recursive
            && self.pass.invariants.len() < INVARIANTS.len()
            && operands.into_iter().all(is_fixed)
            && (at..prototype.code.len()).any(jumps_back)
            && !(may_fail && prototype.code[..at].iter().any(is_test))
    }

    fn unary(&mut self, to: usize, operator: Unary, value: Slot) -> Walked {
        match (operator, value.of) {
            (Unary::Not, _) => self.assign(to, Slot::fixed(Type::Boolean(!value.is_true()))),
            (Unary::Negate, Type::Float) => self.float(to, FloatOp::Negate, &[value]),
            (Unary::Negate, _) => {
                let zero = self.integer(0)?;
                self.binary(to, Binary::Subtract, [zero, value])
            }
            (Unary::Complement, _) => {
                let ones = self.integer(-1)?;
                self.binary(to, Binary::Xor, [ones, value])
            }
            (Unary::Length, Type::Text) => {
                let low_half = self.constant(u32::MAX.into())?;
                self.compute(to, Type::Integer, |to| Op::And(to, value.at, low_half))
            }
            (Unary::Length, Type::List(_)) => {
                self.compute(to, Type::Integer, |to| Op::Length(to, value.at))
            }
            (Unary::Length, _) => mismatch(&[value], "takes the length of what is no list"),
        }
    }

    /// Compiles a comparison, whose jump is taken if it comes out as `expected`.
    fn compare(
        &mut self,
        comparison: Comparison,
        operands: [Slot; 2],
        expected: bool,
    ) -> Walked<Test> {
        use Type::{Float, Integer, List, Text};
        let [left, right] = operands.map(|operand| operand.at);
        match (comparison, operands.map(|operand| operand.of)) {
            (_, [Integer, Integer]) => {
                return Ok(Test::Jump(match (comparison, expected) {
                    (Comparison::Equal, true) => Op::JumpIfEqual(left, right, 0),
                    (Comparison::Equal, false) => Op::JumpIfUnequal(left, right, 0),
                    (Comparison::Less, true) => Op::JumpIfLess(left, right, 0),
                    (Comparison::Less, false) => Op::JumpIfLessOrEqual(right, left, 0),
                    (Comparison::LessOrEqual, true) => Op::JumpIfLessOrEqual(left, right, 0),
                    (Comparison::LessOrEqual, false) => Op::JumpIfLess(right, left, 0),
                }));
            }
            (_, [Integer | Float, Integer | Float]) => {
                let [left, right] = self.convert_both(operands, FloatOp::ExactlyFromInteger)?;
                let op = FloatOp::Compare(comparison);
                self.emit(Op::Float(SCRATCH, op, left, right));
            }
            (Comparison::Equal, [Text, Text]) => {
                self.library(program::Function::TextEquals, &operands)
            }
            (Comparison::Equal, [List(_), List(_)]) => return refuse("compares two tables"),
            (Comparison::Equal, [left, right]) => return Ok(Test::Known(left == right)),
            _ => return mismatch(&operands, "orders what are not numbers"),
        }
        let expected = self.constant(expected.into())?;
        Ok(Test::Jump(Op::JumpIfEqual(SCRATCH, expected, 0)))
    }

    /// Converts a number if it needs that, with `scratch` for the result. Returns the register that
    /// holds it.
    fn convert(&mut self, value: Slot, conversion: FloatOp, scratch: Register) -> Walked<Register> {
        let wants_integer = matches!(conversion, FloatOp::ToInteger);
        match (value.of, wants_integer) {
            (Type::Integer, true) | (Type::Float, false) => return Ok(value.at),
            (Type::Integer, false) => {
                if let Some(Ok(number)) = self.constant_at(value.at).map(i32::try_from) {
                    return self.constant(f64::from(number).to_bits() as i64);
                }
            }
            (Type::Float, true) => {}
            _ => return mismatch(&[value], "uses what is no number as one"),
        }
        self.emit(Op::Float(scratch, conversion, value.at, value.at));
        Ok(scratch)
    }

    fn convert_both(&mut self, values: [Slot; 2], conversion: FloatOp) -> Walked<[Register; 2]> {
        let left = self.convert(values[0], conversion, SCRATCH)?;
        Ok([left, self.convert(values[1], conversion, SCRATCH + 1)?])
    }

    /// Compiles a function of one or two floats.
    fn float(&mut self, to: usize, op: FloatOp, operands: &[Slot]) -> Walked {
        let [left, right] = match *operands {
            [left, right] => self.convert_both([left, right], FloatOp::FromInteger)?,
            _ => [self.convert(operands[0], FloatOp::FromInteger, SCRATCH)?; 2],
        };
        self.compute(to, Type::Float, |to| Op::Float(to, op, left, right))
    }

    fn operand(&mut self, operand: &Operand) -> Walked<Slot> {
        match *operand {
            Operand::Register(register) => Ok(self.slot(self.frame().base + register)),
            Operand::Constant(ref value) => self.load(value, b""),
            Operand::Upvalue(index) => {
                let snapshot = &self.code.snapshot;
                let local = snapshot.functions[self.frame().function].upvalues[index];
                let name = &self.prototype().upvalues[index].name;
                self.require_constant(&Node::Local(local), name)?;
                self.load(&snapshot.locals[local], name)
            }
        }
    }

    fn frame(&self) -> Frame {
        *self.path.frames.last().expect("a path is in a function")
    }

    fn prototype(&self) -> &'a Prototype {
        &self.code.snapshot.functions[self.frame().function].prototype
    }

    fn go_to(&mut self, at: usize) {
        let frame = self.path.frames.last_mut();
        frame.expect("a path is in a function").at = at;
    }

    fn emit(&mut self, op: Op) {
        self.pass.program.ops.push(op);
    }

    /// Emits an op that may jump, to the instruction `at` with the slots as they are.
    fn branch(&mut self, jump: Op, at: usize) {
        let here = self.frame().at;
        self.go_to(at);
        self.jump_to(jump, self.path.clone());
        self.go_to(here);
    }

    /// Emits an op that may jump, to a path that is walked later.
    fn jump_to(&mut self, jump: Op, path: Path) {
        self.pass.waiting.push((self.pass.program.ops.len(), path));
        self.emit(jump);
    }

    /// Emits an op that may jump to the next instruction, with `value` in the slot `to`.
    fn branch_with(&mut self, jump: Op, to: usize, value: Slot) {
        let own = std::mem::replace(&mut self.path.slots[to], value);
        self.branch(jump, self.frame().at + 1);
        self.path.slots[to] = own;
    }

    fn slot(&self, index: usize) -> Slot {
        self.path.slots.get(index).copied().unwrap_or(DEAD)
    }

    fn run(&self, run: Run) -> Vec<Slot> {
        let base = self.frame().base;
        let registers = run.registers(self.path.slots.len() - base);
        registers.map(|index| self.slot(base + index)).collect()
    }

    /// Gives a slot a value that is already somewhere. Any copy of its register is moved first.
    fn assign(&mut self, to: usize, value: Slot) -> Walked {
        if to >= SCRATCH.into() {
            return refuse("has too many variables");
        }
        let len = self.path.slots.len().max(to + 1);
        self.path.slots.resize(len, DEAD);
        self.pass.program.registers = self.pass.program.registers.max(len);
        for copy in (0..len).filter(|&copy| copy != to) {
            if usize::from(self.slot(copy).at) == to {
                self.move_home(copy);
            }
        }
        self.path.slots[to] = value;
        Ok(())
    }

    /// Gives a slot a new value. Returns the slot's own register, where the next op must put that
    /// value.
    fn define(&mut self, to: usize, of: Type) -> Walked<Register> {
        let own = Slot::new(of, to as Register);
        let has_register = own.has_register();
        self.assign(to, if has_register { own } else { Slot::fixed(of) })?;
        Ok(own.at)
    }

    /// Gives a slot the result of an op. `op` builds that op from the slot's register.
    fn compute(&mut self, to: usize, of: Type, op: impl FnOnce(Register) -> Op) -> Walked {
        let to = self.define(to, of)?;
        self.emit(op(to));
        Ok(())
    }

    /// Moves a slot's value to its own register.
    fn move_home(&mut self, index: usize) {
        let slot = self.slot(index);
        if slot.has_register() && usize::from(slot.at) != index {
            self.emit(Op::Move(index as Register, slot.at));
            self.path.slots[index].at = index as Register;
        }
    }

    /// Moves the fields, and the slots from `first` on, to their own registers.
    fn settle(&mut self, first: usize) {
        for index in self.code.layout.ids().chain(first..self.path.slots.len()) {
            self.move_home(index);
        }
    }
}

/// Ends a path whose operands have the wrong types. With nil or a boolean, Lua would raise an
/// error, which may well never happen, so only this path gives up. Any other type may be something
/// that only Lua can handle, so the function is refused.
fn mismatch<T>(operands: &[Slot], reason: &str) -> Walked<T> {
    if (operands.iter()).any(|operand| matches!(operand.of, Type::Nil | Type::Boolean(_))) {
        return Err(End::GiveUp);
    }
    refuse(reason)
}

fn sets(name: &[u8]) -> String {
    let name = name.escape_ascii();
    format!("sets `{name}`, which is no local of its own")
}
