//! The register machine that runs a [`Program`].

use std::slice::Iter;
use std::sync::Arc;

use super::batch::{Batches, MIN_LANES, Surroundings};
use super::bytecode::{Binary, Comparison};
use super::memory::{Mark, Memory};
use super::program::{
    Call, CallId, Cost, FIRST_CONSTANT, FloatOp, Kind, Label, NIL, Op, Program, Register, SCRATCH,
    TRUE,
};
use super::values::COSTLY_STEPS;
use crate::game::Mex;
use crate::game::search::Grid;

/// The maximum number of values on the stack of a recursion. Lua takes over one that goes deeper.
const MAX_SAVED: usize = 1 << 17;
/// The minimum number of steps that Lua takes for a call.
const CALL_STEPS: Cost = 3;

/// The machine's registers. An index is a byte, so no access needs a bounds check.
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

/// One thread's registers and memory for running a [`Program`].
pub(super) struct Machine {
    pub(super) program: Arc<Program>,
    pub(super) registers: Registers,
    pub(super) memory: Memory,
    /// The registers and the return addresses that recursive calls have saved.
    stack: Vec<i64>,
    batches: Batches,
}

/// The reason why the machine has stopped. A `usize` is the index of the op to resume at.
pub(super) enum Exit {
    Finished(i64),
    Stopped(Register, CallId, usize),
    OutOfFuel(usize),
    GaveUp,
}

/// The saved state of a call that is waiting while another call uses its machine.
pub(super) struct Suspended(usize, Mark);

impl Machine {
    /// Creates a machine whose lists and strings may take `max_bytes`.
    pub(super) fn new(program: Arc<Program>, max_bytes: usize) -> Machine {
        let mut registers = Registers([0; 256]);
        registers.0[FIRST_CONSTANT.into()..][..program.constants.len()]
            .copy_from_slice(&program.constants);
        Machine {
            memory: Memory::new(&program, max_bytes),
            batches: Batches::new(program.ops.len()),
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

    /// Empties the stack, after a call has stopped in the middle of a recursion.
    pub(super) fn unwind(&mut self) {
        self.stack.clear();
    }

    /// Runs from the op `at`. Each move to piles that `grid` has goes straight into `mex`.
    pub(super) fn run(&mut self, at: usize, grid: &Grid, mex: &mut Mex, fuel: &mut i64) -> Exit {
        self.execute(at, grid, mex, fuel, |_, _, _, _| None)
            .unwrap_or(Exit::GaveUp)
    }

    /// Calls the function once for each `width` of `inputs`, which go into the registers from
    /// `first`, and passes each result to `take`. It stops at a call that is costly or needs help, or
    /// whose result is not taken, and returns how many came before. None takes over `max_steps`.
    #[inline]
    pub(super) fn run_each(
        &mut self,
        inputs: &[u64],
        (first, width): (Register, usize),
        grid: &Grid,
        max_steps: i64,
        mut take: impl FnMut(i64, &Memory) -> Option<()>,
    ) -> usize {
        let around = Surroundings {
            ops: &self.program.ops,
            grid,
            start: 0,
            first_own: first,
        };
        let (mut rest, mut done) = (inputs, 0);
        let state = (&self.registers, &self.memory);
        while let Some(results) = (self.batches).run_calls(around, state, (rest, width), max_steps)
        {
            for &result in results {
                if take(result, &self.memory).is_none() {
                    return done;
                }
                done += 1;
            }
            rest = &inputs[done * width..];
        }

        let mut load = |registers: &mut Registers| {
            for (register, &number) in (first..).zip(rest.split_off(..width)?) {
                registers[register] = number.try_into().ok()?;
            }
            Some(())
        };
        self.memory.release();
        if load(&mut self.registers).is_some() {
            let fuel = COSTLY_STEPS.min(max_steps);
            let again = |result, registers: &mut _, memory: &_, left: &mut _| {
                take(result, memory)?;
                (done, *left) = (done + 1, fuel);
                load(registers)
            };
            self.execute(0, grid, &mut Mex::default(), &mut { fuel }, again);
        }
        self.unwind();
        done
    }

    /// The machine's loop, which returns `None` to give up. When the function has finished, `again`
    /// gets its result, and may set the registers and the fuel for another call.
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
            registers,
            memory,
            stack,
            batches,
        } = self;
        let (ops, calls) = (&program.ops[..], &program.calls[..]);
        let around = |start, first_own| Surroundings {
            ops,
            grid,
            start,
            first_own,
        };
        let next = |rest: &Iter<'_, Op>| ops.len() - rest.len();
        let mut single = Single {
            registers,
            ops,
            rest: ops.get(start..)?.iter(),
            mex,
        };
        loop {
            let op = single.rest.next()?;
            let (r, mex) = (&mut *single.registers, &mut *single.mex);
            match *op {
                Op::Repeat(cost, label) => {
                    single.jump(label)?;
                    if !spend(fuel, cost) {
                        return Some(Exit::OutOfFuel(next(&single.rest)));
                    }
                }
                Op::ForStart(first, exit) => {
                    let [start, limit, step, _] = *loop_registers(r, first);
                    if (step > 0 && start > limit) || (step < 0 && start < limit) {
                        single.jump(exit)?;
                        continue;
                    }
                    let mut rounds = limit.abs_diff(start).checked_div(step.unsigned_abs())?;
                    r[first + 3] = start;
                    // The last round is left for the machine, which then takes the loop's exit.
                    if rounds >= MIN_LANES as u64 {
                        let (around, all) = (around(next(&single.rest), first + 3), (rounds, step));
                        rounds -= batches.run_rounds(around, (r, memory), all, mex, fuel)?;
                    }
                    (r[first], r[first + 1]) = (r[first + 3], rounds as i64);
                    if !spend(fuel, 0) {
                        return Some(Exit::OutOfFuel(next(&single.rest)));
                    }
                }
                Op::ForNext(first, cost, body) => {
                    let [counter, rounds, step, variable] = loop_registers(r, first);
                    if *rounds == 0 {
                        continue;
                    }
                    *rounds = rounds.wrapping_sub(1);
                    *counter = counter.wrapping_add(*step);
                    *variable = *counter;
                    single.jump(body)?;
                    if !spend(fuel, cost) {
                        return Some(Exit::OutOfFuel(next(&single.rest)));
                    }
                }
                Op::NextItem(first, list, cost, exit) => {
                    let list = r[list];
                    if r[first] == 0 && memory.cells(list).len() > MIN_LANES + 1 {
                        // The last item is left for the machine, which then checks the fuel.
                        let all = (memory.cells(list).len() as u64 - 2, 1);
                        batches.run_rounds(
                            around(next(&single.rest) - 1, first),
                            (r, memory),
                            all,
                            mex,
                            fuel,
                        )?;
                    }
                    let [index, _, _, item] = loop_registers(r, first);
                    *index = index.wrapping_add(1);
                    *item = memory.get(list, *index);
                    if *item == NIL {
                        single.jump(exit)?;
                    } else if !spend(fuel, cost) {
                        return Some(Exit::OutOfFuel(next(&single.rest)));
                    }
                }
                Op::Call(label) => {
                    stack.push(next(&single.rest) as i64);
                    single.jump(label)?;
                    if !spend(fuel, CALL_STEPS) {
                        return Some(Exit::OutOfFuel(next(&single.rest)));
                    }
                }
                Op::Stop(to, call) => return Some(Exit::Stopped(to, call, next(&single.rest))),
                Op::NewList(to) => r[to] = memory.new_list()?,
                Op::Get(to, list, index, if_nil) => {
                    r[to] = memory.get(r[list], r[index]);
                    single.branch([to; 2], if_nil, |item, _| item == NIL)?;
                }
                Op::Set(_, _, value) | Op::Return(value) if r[value] <= TRUE => return None,
                Op::Set(list, index, value) => memory.set(r[list], r[index], r[value])?,
                Op::SetMark(list, index, mark) => memory.set_mark(r[list], r[index], r[mark])?,
                Op::Length(to, list) => r[to] = memory.length(r[list], fuel)?,
                Op::Library(to, call) => r[to] = memory.call(&calls[usize::from(call)], r, fuel)?,
                Op::LeaveAll(pile_len, call) => {
                    if let Some(sum) = sum_in(grid, pile_len, &calls[usize::from(call)], r) {
                        mex.add(sum);
                        single.skip();
                    }
                }
                Op::Save(_) if stack.len() > MAX_SAVED => return None,
                Op::Save(len) => stack.extend_from_slice(&r.0[..len.into()]),
                Op::Return(value) | Op::ReturnMark(value) => {
                    r[SCRATCH] = r[value];
                    single.jump(stack.pop()? as Label)?;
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
                    single.rest = ops.iter();
                }
                Op::GiveUp => return Some(Exit::GaveUp),
                _ => single.execute(op, grid)?,
            }
        }
    }
}

/// A way to run the ops on plain numbers: for a single call, or for all the lanes of a batch.
pub(super) trait Executor {
    fn jump(&mut self, label: Label) -> Option<()>;

    /// Steps over the next op.
    fn skip(&mut self);

    /// Sets a register to a function of two others. Fails if the function does.
    fn compute(
        &mut self,
        to: Register,
        operands: [Register; 2],
        result: impl FnMut(i64, i64) -> Option<i64>,
    ) -> Option<()>;

    /// Jumps to `label` if the two registers pass the test.
    fn branch(
        &mut self,
        operands: [Register; 2],
        label: Label,
        test: impl Fn(i64, i64) -> bool,
    ) -> Option<()>;

    /// Adds a move, whose value is a function of two registers. Fails if the function does.
    fn leave(
        &mut self,
        operands: [Register; 2],
        value: impl Fn(i64, i64) -> Option<u32>,
    ) -> Option<()>;

    /// Runs an op that needs only the registers and the grid. Fails for any other.
    #[inline(always)]
    fn execute(&mut self, op: &Op, grid: &Grid) -> Option<()> {
        let pair = |a, b| grid.get([a, b]);
        let two = |a, b| Some(grid.get([a])? ^ grid.get([b])?);
        match *op {
            Op::Move(to, a) => self.compute(to, [a; 2], |a, _| Some(a))?,
            Op::Add(to, a, b) => self.compute(to, [a, b], |a, b| Some(a.wrapping_add(b)))?,
            Op::Subtract(to, a, b) => self.compute(to, [a, b], |a, b| Some(a.wrapping_sub(b)))?,
            Op::Multiply(to, a, b) => self.compute(to, [a, b], |a, b| Some(a.wrapping_mul(b)))?,
            Op::Modulo(to, a, b) => self.compute(to, [a, b], |a, b| Some(divide(a, b)?.1))?,
            Op::FloorDivide(to, a, b) => self.compute(to, [a, b], |a, b| Some(divide(a, b)?.0))?,
            Op::Halve(to, a, times) => self.compute(to, [a; 2], |a, _| Some(a >> (times % 64)))?,
            Op::And(to, a, b) => self.compute(to, [a, b], |a, b| Some(a & b))?,
            Op::Or(to, a, b) => self.compute(to, [a, b], |a, b| Some(a | b))?,
            Op::Xor(to, a, b) => self.compute(to, [a, b], |a, b| Some(a ^ b))?,
            Op::ShiftLeft(to, a, b) => self.compute(to, [a, b], |a, b| Some(shift_left(a, b)))?,
            Op::ShiftRight(to, a, b) => {
                self.compute(to, [a, b], |a, b| Some(shift_left(a, b.wrapping_neg())))?
            }
            Op::Min(to, a, b) => self.compute(to, [a, b], |a, b| Some(a.min(b)))?,
            Op::Max(to, a, b) => self.compute(to, [a, b], |a, b| Some(a.max(b)))?,
            Op::Abs(to, a) => self.compute(to, [a; 2], |a, _| Some(a.wrapping_abs()))?,
            Op::Float(to, op, a, b) => self.compute(to, [a, b], |a, b| float(op, a, b))?,

            Op::Jump(label) => self.jump(label)?,
            Op::JumpIfEqual(a, b, label) => self.branch([a, b], label, |a, b| a == b)?,
            Op::JumpIfUnequal(a, b, label) => self.branch([a, b], label, |a, b| a != b)?,
            Op::JumpIfLess(a, b, label) => self.branch([a, b], label, |a, b| a < b)?,
            Op::JumpIfLessOrEqual(a, b, label) => self.branch([a, b], label, |a, b| a <= b)?,

            // If the grid has the piles, these skip the `Stop` that follows them.
            Op::Leave(a) => {
                _ = self
                    .leave([a; 2], |a, _| grid.get([a]))
                    .map(|()| self.skip())
            }
            Op::LeaveTwo(a, b) => _ = self.leave([a, b], two).map(|()| self.skip()),
            Op::LeavePair(a, b) => _ = self.leave([a, b], pair).map(|()| self.skip()),
            Op::Grundy(to, a) => {
                let value = |a, _| grid.get([a]).map(i64::from);
                _ = self.compute(to, [a; 2], value).map(|()| self.skip());
            }
            Op::GrundyPair(to, a, b) => {
                let value = |a, b| pair(a, b).map(i64::from);
                _ = self.compute(to, [a, b], value).map(|()| self.skip());
            }
            _ => return None,
        }
        Some(())
    }
}

/// The [`Executor`] for a single call.
struct Single<'a> {
    registers: &'a mut Registers,
    ops: &'a [Op],
    /// The ops from the next one on.
    rest: Iter<'a, Op>,
    mex: &'a mut Mex,
}

impl Executor for Single<'_> {
    #[inline(always)]
    fn jump(&mut self, label: Label) -> Option<()> {
        self.rest = self.ops.get(label.into()..)?.iter();
        Some(())
    }

    #[inline(always)]
    fn skip(&mut self) {
        self.rest.next();
    }

    #[inline(always)]
    fn compute(
        &mut self,
        to: Register,
        [a, b]: [Register; 2],
        mut result: impl FnMut(i64, i64) -> Option<i64>,
    ) -> Option<()> {
        self.registers[to] = result(self.registers[a], self.registers[b])?;
        Some(())
    }

    #[inline(always)]
    fn branch(
        &mut self,
        [a, b]: [Register; 2],
        label: Label,
        test: impl Fn(i64, i64) -> bool,
    ) -> Option<()> {
        if test(self.registers[a], self.registers[b]) {
            self.jump(label)?;
        }
        Some(())
    }

    #[inline(always)]
    fn leave(
        &mut self,
        [a, b]: [Register; 2],
        value: impl Fn(i64, i64) -> Option<u32>,
    ) -> Option<()> {
        self.mex.add(value(self.registers[a], self.registers[b])?);
        Some(())
    }
}

/// The XOR of the values of a call's piles, if the grid has them all.
#[inline(never)]
fn sum_in(grid: &Grid, pile_len: u8, call: &Call, registers: &Registers) -> Option<u32> {
    let value = |pile: &[(_, Register)]| grid.get(pile.iter().map(|&(_, part)| registers[part]));
    let mut piles = call.arguments.chunks(pile_len.into());
    piles.try_fold(0, |sum, pile| Some(sum ^ value(pile)?))
}

/// Takes some steps, and returns whether any fuel is left.
#[inline(always)]
fn spend(fuel: &mut i64, steps: Cost) -> bool {
    *fuel -= i64::from(steps);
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

/// Runs a [`FloatOp`]. The operands and the result are the bits of floats, except in a conversion.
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
