//! The register machine that runs a [`Program`].

use std::sync::Arc;

use super::bytecode::{Binary, Comparison};
use super::memory::{Mark, Memory};
use super::program::{CallId, FIRST_CONSTANT, FloatOp, NIL, Op, Program, Register, SCRATCH, TRUE};
use crate::game::Mex;
use crate::game::search::Grid;

/// The most numbers on the stack of a recursion. Lua takes over one that goes deeper.
const MOST_SAVED: usize = 1 << 17;
/// The fewest steps that Lua takes for a call.
const CALL_STEPS: i64 = 3;

/// A register's index is a byte, so no use of one needs a check.
pub(super) struct Registers(pub(super) [i64; 256]);

impl std::ops::Index<Register> for Registers {
    type Output = i64;

    #[inline(always)]
    fn index(&self, register: Register) -> &i64 {
        &self.0[usize::from(register)]
    }
}

impl std::ops::IndexMut<Register> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut i64 {
        &mut self.0[usize::from(register)]
    }
}

pub(super) struct Machine {
    pub(super) program: Arc<Program>,
    pub(super) registers: Registers,
    pub(super) memory: Memory,
    /// The registers and the return addresses that recursive calls have saved.
    stack: Vec<i64>,
}

/// Why the machine has stopped. Where it can go on, that is at the op with this index.
pub(super) enum Exit {
    Finished(i64),
    Stopped(Register, CallId, usize),
    OutOfFuel(usize),
    GaveUp,
}

/// What a call that is under way needs back, once another has used its machine.
pub(super) struct Suspended(usize, Mark);

impl Machine {
    /// Its lists and strings may take `most_bytes`.
    pub(super) fn new(program: Arc<Program>, most_bytes: usize) -> Machine {
        let mut registers = Registers([0; 256]);
        registers.0[FIRST_CONSTANT.into()..][..program.constants.len()]
            .copy_from_slice(&program.constants);
        Machine {
            memory: Memory::new(&program, most_bytes),
            program,
            registers,
            stack: Vec::new(),
        }
    }

    pub(super) fn suspend(&mut self) -> Suspended {
        let start = self.stack.len();
        self.stack
            .extend_from_slice(&self.registers.0[..self.program.registers]);
        Suspended(start, self.memory.keep())
    }

    pub(super) fn resume(&mut self, Suspended(start, mark): Suspended) {
        let len = self.program.registers;
        self.registers.0[..len].copy_from_slice(&self.stack[start..][..len]);
        self.stack.truncate(start);
        self.memory.stop_keeping(mark);
    }

    /// Forgets the recursion that a call has left under way.
    pub(super) fn unwind(&mut self) {
        self.stack.clear();
    }

    /// Runs from the op `at`. Each move among the heaps of `grid` goes straight into `mex`.
    pub(super) fn run(&mut self, at: usize, grid: &Grid, mex: &mut Mex, fuel: &mut i64) -> Exit {
        self.execute(at, grid, mex, fuel, |_, _, _| false)
            .unwrap_or(Exit::GaveUp)
    }

    /// Runs once for each `width` of `inputs`, which go into the registers from `first`, and gives
    /// each result to `on_result`. Returns how many runs finished before one did not, or took more
    /// than `fuel`.
    #[inline]
    pub(super) fn run_each(
        &mut self,
        inputs: &[u64],
        (first, width): (usize, usize),
        grid: &Grid,
        fuel: i64,
        mut on_result: impl FnMut(i64),
    ) -> usize {
        let mut inputs = inputs.chunks_exact(width);
        let mut load = |registers: &mut Registers| {
            let numbers = (first as Register..).zip(inputs.next()?);
            let any = numbers.fold(0, |any, (register, &number)| {
                registers[register] = number as i64;
                any | number as i64
            });
            (any >= 0).then_some(())
        };
        let mut done = 0;
        self.memory.release();
        if load(&mut self.registers).is_some() {
            let again = |result, registers: &mut Registers, left: &mut i64| {
                if result < 0 {
                    return false;
                }
                on_result(result);
                (done, *left) = (done + 1, fuel);
                load(registers).is_some()
            };
            self.execute(0, grid, &mut Mex::default(), &mut { fuel }, again);
        }
        self.unwind();
        done
    }

    /// The machine's loop. It gives up with `None`. When it has finished, it starts over if `again`
    /// says so, given the result, the registers and the fuel.
    #[inline(never)]
    fn execute(
        &mut self,
        mut at: usize,
        grid: &Grid,
        mex: &mut Mex,
        fuel: &mut i64,
        mut again: impl FnMut(i64, &mut Registers, &mut i64) -> bool,
    ) -> Option<Exit> {
        let Machine {
            program,
            registers: r,
            memory,
            stack,
        } = self;
        let (ops, calls) = (&program.ops[..], &program.calls[..]);
        let numbers = |call: CallId| calls[usize::from(call)].arguments.as_slice();
        loop {
            let op = ops.get(at)?;
            at += 1;
            match *op {
                Op::Move(to, from) => r[to] = r[from],
                Op::Add(to, a, b) => r[to] = r[a].wrapping_add(r[b]),
                Op::Subtract(to, a, b) => r[to] = r[a].wrapping_sub(r[b]),
                Op::Multiply(to, a, b) => r[to] = r[a].wrapping_mul(r[b]),
                Op::Modulo(to, a, b) => r[to] = divide(r[a], r[b])?.1,
                Op::FloorDivide(to, a, b) => r[to] = divide(r[a], r[b])?.0,
                Op::Halve(to, a, times) => r[to] = r[a].wrapping_shr(times.into()),
                Op::And(to, a, b) => r[to] = r[a] & r[b],
                Op::Or(to, a, b) => r[to] = r[a] | r[b],
                Op::Xor(to, a, b) => r[to] = r[a] ^ r[b],
                Op::ShiftLeft(to, a, b) => r[to] = shift_left(r[a], r[b]),
                Op::ShiftRight(to, a, b) => r[to] = shift_left(r[a], r[b].wrapping_neg()),
                Op::Min(to, a, b) => r[to] = r[a].min(r[b]),
                Op::Max(to, a, b) => r[to] = r[a].max(r[b]),
                Op::Abs(to, a) => r[to] = r[a].wrapping_abs(),
                Op::Float(to, op, a, b) => r[to] = float(op, r[a], r[b])?,

                Op::Jump(label) => at = label.into(),
                Op::JumpIfEqual(a, b, label) if r[a] == r[b] => at = label.into(),
                Op::JumpIfUnequal(a, b, label) if r[a] != r[b] => at = label.into(),
                Op::JumpIfLess(a, b, label) if r[a] < r[b] => at = label.into(),
                Op::JumpIfLessOrEqual(a, b, label) if r[a] <= r[b] => at = label.into(),
                Op::JumpIfEqual(..) | Op::JumpIfUnequal(..) => {}
                Op::JumpIfLess(..) | Op::JumpIfLessOrEqual(..) => {}
                Op::Repeat(cost, label) => {
                    at = label.into();
                    if !spend(fuel, cost.into()) {
                        return Some(Exit::OutOfFuel(at));
                    }
                }
                Op::ForStart(first, exit) => {
                    let [start, limit, step, variable] = loop_registers(r, first);
                    if (*step > 0 && start > limit) || (*step < 0 && start < limit) {
                        at = exit.into();
                    } else {
                        *limit = limit.abs_diff(*start).checked_div(step.unsigned_abs())? as i64;
                        *variable = *start;
                    }
                }
                Op::ForNext(first, cost, body) => {
                    let [counter, rounds, step, variable] = loop_registers(r, first);
                    if *rounds != 0 {
                        *rounds = rounds.wrapping_sub(1);
                        *counter = counter.wrapping_add(*step);
                        *variable = *counter;
                        at = body.into();
                        if !spend(fuel, cost.into()) {
                            return Some(Exit::OutOfFuel(at));
                        }
                    }
                }
                Op::NextItem(first, list, cost, exit) => {
                    let list = r[list];
                    let [index, _, _, item] = loop_registers(r, first);
                    *index = index.wrapping_add(1);
                    *item = memory.get(list, *index);
                    if *item == NIL {
                        at = exit.into();
                    } else if !spend(fuel, cost.into()) {
                        return Some(Exit::OutOfFuel(at));
                    }
                }

                Op::NewList(to) => r[to] = memory.new_list()?,
                Op::Get(to, list, index, if_nil) => {
                    r[to] = memory.get(r[list], r[index]);
                    if r[to] == NIL {
                        at = if_nil.into();
                    }
                }
                Op::Set(_, _, value) | Op::Return(value) if r[value] <= TRUE => return None,
                Op::Set(list, index, value) => memory.set(r[list], r[index], r[value])?,
                Op::SetMark(list, index, mark) => memory.set_mark(r[list], r[index], r[mark])?,
                Op::Length(to, list) => r[to] = memory.length(r[list], fuel)?,
                Op::Library(to, call) => r[to] = memory.call(&calls[usize::from(call)], r, fuel)?,

                Op::Leave(a) => {
                    if let Some(value) = grid.get([r[a]]) {
                        mex.add(value);
                        at += 1;
                    }
                }
                Op::LeaveTwo(a, b) => {
                    if let (Some(first), Some(second)) = (grid.get([r[a]]), grid.get([r[b]])) {
                        mex.add(first ^ second);
                        at += 1;
                    }
                }
                Op::LeavePair(a, b) => {
                    if let Some(value) = grid.get([r[a], r[b]]) {
                        mex.add(value);
                        at += 1;
                    }
                }
                Op::LeaveAll(heap_len, call) => {
                    let mut heaps = numbers(call).chunks(heap_len.into());
                    let value =
                        |heap: &[(_, Register)]| grid.get(heap.iter().map(|&(_, part)| r[part]));
                    if let Some(sum) = heaps.try_fold(0, |sum, heap| Some(sum ^ value(heap)?)) {
                        mex.add(sum);
                        at += 1;
                    }
                }
                Op::Grundy(to, call) => {
                    if let Some(value) = grid.get(numbers(call).iter().map(|&(_, part)| r[part])) {
                        r[to] = value.into();
                        at += 1;
                    }
                }
                Op::Stop(to, call) => return Some(Exit::Stopped(to, call, at)),

                Op::Save(_) if stack.len() > MOST_SAVED => return None,
                Op::Save(len) => stack.extend_from_slice(&r.0[..len.into()]),
                Op::Call(label) => {
                    stack.push(at as i64);
                    at = label.into();
                    if !spend(fuel, CALL_STEPS) {
                        return Some(Exit::OutOfFuel(at));
                    }
                }
                Op::Return(value) | Op::ReturnMark(value) => {
                    r[SCRATCH] = r[value];
                    at = stack.pop()? as usize;
                }
                Op::Restore(len) => {
                    let start = stack.len() - usize::from(len);
                    r.0[..len.into()].copy_from_slice(&stack[start..]);
                    stack.truncate(start);
                }

                Op::Finish(result) => {
                    let result = r[result];
                    if !again(result, r, fuel) {
                        return Some(Exit::Finished(result));
                    }
                    memory.release();
                    at = 0;
                }
                Op::GiveUp => return None,
            }
        }
    }
}

/// Returns whether any fuel is left.
#[inline(always)]
fn spend(fuel: &mut i64, steps: i64) -> bool {
    *fuel -= steps;
    *fuel >= 0
}

#[inline(always)]
fn loop_registers(registers: &mut Registers, first: Register) -> &mut [i64; 4] {
    let first = usize::from(first % SCRATCH);
    registers.0[first..]
        .first_chunk_mut()
        .expect("half of the registers follow")
}

/// Lua's `//` and `%`, which round toward minus infinity.
#[inline(always)]
fn divide(dividend: i64, divisor: i64) -> Option<(i64, i64)> {
    if (dividend | divisor) >> 32 == 0 {
        let (dividend, divisor) = (dividend as u32, divisor as u32);
        return Some((
            dividend.checked_div(divisor)?.into(),
            (dividend % divisor).into(),
        ));
    }
    let (quotient, rest) = (dividend.checked_div(divisor)?, dividend % divisor);
    if rest != 0 && (rest < 0) != (divisor < 0) {
        return Some((quotient - 1, rest + divisor));
    }
    Some((quotient, rest))
}

/// Lua's `<<`, which shifts zeros in at either end.
#[inline(always)]
fn shift_left(bits: i64, by: i64) -> i64 {
    match by {
        0..64 => bits << by,
        -63..0 => (bits as u64 >> -by) as i64,
        _ => 0,
    }
}

/// An op on the bits of floats, or on an integer that is to become one.
#[inline(never)]
fn float(op: FloatOp, left: i64, right: i64) -> Option<i64> {
    let [a, b] = [left, right].map(|bits| f64::from_bits(bits as u64));
    let result = match op {
        FloatOp::Binary(Binary::Add) => a + b,
        FloatOp::Binary(Binary::Subtract) => a - b,
        FloatOp::Binary(Binary::Multiply) => a * b,
        FloatOp::Binary(Binary::Divide) => a / b,
        FloatOp::Binary(Binary::FloorDivide) => (a / b).floor(),
        FloatOp::Binary(Binary::Power) if b == 2.0 => a * a,
        FloatOp::Binary(Binary::Power) => a.powf(b),
        FloatOp::Binary(Binary::Modulo) => match a % b {
            rest if rest > 0.0 && b < 0.0 || rest < 0.0 && b > 0.0 => rest + b,
            rest => rest,
        },
        FloatOp::Binary(_) => unreachable!("the operands of the others become integers"),
        FloatOp::Compare(Comparison::Equal) => return Some((a == b).into()),
        FloatOp::Compare(Comparison::Less) => return Some((a < b).into()),
        FloatOp::Compare(Comparison::LessOrEqual) => return Some((a <= b).into()),
        FloatOp::Negate => -a,
        FloatOp::Abs => a.abs(),
        FloatOp::Floor => a.floor(),
        FloatOp::Ceil => a.ceil(),
        FloatOp::Sqrt => a.sqrt(),
        FloatOp::Exp => a.exp(),
        FloatOp::Log => a.ln(),
        FloatOp::LogToBase if b == 2.0 => a.log2(),
        FloatOp::LogToBase if b == 10.0 => a.log10(),
        FloatOp::LogToBase => a.ln() / b.ln(),
        FloatOp::ExactlyFromInteger if left.unsigned_abs() > 1 << f64::MANTISSA_DIGITS => {
            return None;
        }
        FloatOp::FromInteger | FloatOp::ExactlyFromInteger => left as f64,
        // A cast saturates, and `i64::MAX` would come back as 2^63.
        FloatOp::ToInteger => {
            return Some(a as i64).filter(|&whole| whole as f64 == a && whole < i64::MAX);
        }
    };
    Some(result.to_bits() as i64)
}
