//! The register machine that runs a [`Program`].

use std::slice::Iter;
use std::sync::Arc;

use super::bytecode::{Binary, Comparison};
use super::memory::{Mark, Memory};
use super::program::{
    Call, CallId, FIRST_CONSTANT, FloatOp, Kind, Label, NIL, Op, Program, Register, SCRATCH, TRUE,
};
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

    /// The type and the value of each argument of a call.
    #[inline]
    pub(super) fn arguments(&self, call: usize) -> impl Iterator<Item = (&Kind, i64)> {
        let arguments = self.program.calls[call].arguments.iter();
        arguments.map(|(kind, at)| (kind, self.registers[*at]))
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
        self.execute(at, grid, mex, fuel, |_, _, _, _| None)
            .unwrap_or(Exit::GaveUp)
    }

    /// Runs once for each `width` of `inputs`, which go into the registers from `first`, and gives
    /// each result to `take`. It stops at a run that does not finish on `fuel`, or whose result is
    /// not taken, and returns how many came before.
    #[inline]
    pub(super) fn run_each(
        &mut self,
        inputs: &[u64],
        (first, width): (usize, usize),
        grid: &Grid,
        fuel: i64,
        mut take: impl FnMut(i64, &Memory) -> Option<()>,
    ) -> usize {
        let mut rest = inputs;
        let mut load = |registers: &mut Registers| {
            for (register, &number) in (first as Register..).zip(rest.split_off(..width)?) {
                registers[register] = number.try_into().ok()?;
            }
            Some(())
        };
        let mut done = 0;
        self.memory.release();
        if load(&mut self.registers).is_some() {
            self.execute(
                0,
                grid,
                &mut Mex::default(),
                &mut { fuel },
                |result, registers, memory, left| {
                    take(result, memory)?;
                    (done, *left) = (done + 1, fuel);
                    load(registers)
                },
            );
        }
        self.unwind();
        done
    }

    /// The machine's loop. It gives up with `None`. When it has finished, it starts over if `again`
    /// says so, given the result, the machine's state and the fuel.
    #[inline(never)]
    fn execute(
        &mut self,
        start: usize,
        grid: &Grid,
        mex: &mut Mex,
        fuel: &mut i64,
        mut again: impl FnMut(i64, &mut Registers, &Memory, &mut i64) -> Option<()>,
    ) -> Option<Exit> {
        let Machine {
            program,
            registers: r,
            memory,
            stack,
        } = self;
        let (ops, calls) = (&program.ops[..], &program.calls[..]);
        let from = |label: Label| ops.get(label.into()..).map(<[Op]>::iter);
        let mut next = ops.get(start..)?.iter();
        let place = |next: &Iter<'_, Op>| ops.len() - next.len();
        loop {
            match *next.next()? {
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

                Op::Jump(label) => next = from(label)?,
                Op::JumpIfEqual(a, b, label) if r[a] == r[b] => next = from(label)?,
                Op::JumpIfUnequal(a, b, label) if r[a] != r[b] => next = from(label)?,
                Op::JumpIfLess(a, b, label) if r[a] < r[b] => next = from(label)?,
                Op::JumpIfLessOrEqual(a, b, label) if r[a] <= r[b] => next = from(label)?,
                Op::JumpIfEqual(..) | Op::JumpIfUnequal(..) => {}
                Op::JumpIfLess(..) | Op::JumpIfLessOrEqual(..) => {}
                Op::Repeat(cost, label) => {
                    next = from(label)?;
                    if !spend(fuel, cost.into()) {
                        return Some(Exit::OutOfFuel(place(&next)));
                    }
                }
                Op::ForStart(first, exit) => {
                    let [start, limit, step, variable] = loop_registers(r, first);
                    if (*step > 0 && start > limit) || (*step < 0 && start < limit) {
                        next = from(exit)?;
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
                        next = from(body)?;
                        if !spend(fuel, cost.into()) {
                            return Some(Exit::OutOfFuel(place(&next)));
                        }
                    }
                }
                Op::NextItem(first, list, cost, exit) => {
                    let list = r[list];
                    let [index, _, _, item] = loop_registers(r, first);
                    *index = index.wrapping_add(1);
                    *item = memory.get(list, *index);
                    if *item == NIL {
                        next = from(exit)?;
                    } else if !spend(fuel, cost.into()) {
                        return Some(Exit::OutOfFuel(place(&next)));
                    }
                }

                Op::NewList(to) => r[to] = memory.new_list()?,
                Op::Get(to, list, index, if_nil) => {
                    r[to] = memory.get(r[list], r[index]);
                    if r[to] == NIL {
                        next = from(if_nil)?;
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
                        next.next();
                    }
                }
                Op::LeaveTwo(a, b) => {
                    if let (Some(first), Some(second)) = (grid.get([r[a]]), grid.get([r[b]])) {
                        mex.add(first ^ second);
                        next.next();
                    }
                }
                Op::LeavePair(a, b) => {
                    if let Some(value) = grid.get([r[a], r[b]]) {
                        mex.add(value);
                        next.next();
                    }
                }
                Op::LeaveAll(heap_len, call) => {
                    if let Some(sum) = sum_in(grid, heap_len, &calls[usize::from(call)], r) {
                        mex.add(sum);
                        next.next();
                    }
                }
                Op::Grundy(to, a) => {
                    if let Some(value) = grid.get([r[a]]) {
                        r[to] = value.into();
                        next.next();
                    }
                }
                Op::GrundyPair(to, a, b) => {
                    if let Some(value) = grid.get([r[a], r[b]]) {
                        r[to] = value.into();
                        next.next();
                    }
                }
                Op::Stop(to, call) => return Some(Exit::Stopped(to, call, place(&next))),

                Op::Save(_) if stack.len() > MOST_SAVED => return None,
                Op::Save(len) => stack.extend_from_slice(&r.0[..len.into()]),
                Op::Call(label) => {
                    stack.push(place(&next) as i64);
                    next = from(label)?;
                    if !spend(fuel, CALL_STEPS) {
                        return Some(Exit::OutOfFuel(place(&next)));
                    }
                }
                Op::Return(value) | Op::ReturnMark(value) => {
                    r[SCRATCH] = r[value];
                    next = from(stack.pop()? as Label)?;
                }
                Op::Restore(len) => {
                    let start = stack.len() - usize::from(len);
                    r.0[..len.into()].copy_from_slice(&stack[start..]);
                    stack.truncate(start);
                }

                Op::Finish(result) => {
                    let result = r[result];
                    if again(result, r, memory, fuel).is_none() {
                        return Some(Exit::Finished(result));
                    }
                    memory.release();
                    next = ops.iter();
                }
                Op::GiveUp => return None,
            }
        }
    }
}

/// The XOR of the values of a call's heaps, if the grid has them all.
#[inline(never)]
fn sum_in(grid: &Grid, heap_len: u8, call: &Call, registers: &Registers) -> Option<u32> {
    let value = |heap: &[(_, Register)]| grid.get(heap.iter().map(|&(_, part)| registers[part]));
    let mut heaps = call.arguments.chunks(heap_len.into());
    heaps.try_fold(0, |sum, heap| Some(sum ^ value(heap)?))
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

/// A float without its fraction, if that is an integer of 64 bits.
fn truncate(number: f64) -> Option<i64> {
    (number.abs() < i64::MAX as f64).then_some(number as i64)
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
        FloatOp::ToInteger => return truncate(a).filter(|&whole| whole as f64 == a),
        FloatOp::Floor => return truncate(a).map(|whole| whole - i64::from(whole as f64 > a)),
        FloatOp::Ceil => return truncate(a).map(|whole| whole + i64::from((whole as f64) < a)),
    };
    Some(result.to_bits() as i64)
}
