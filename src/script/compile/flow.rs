//! Loops, calls and returns, and what must be known of a function's jumps to compile them.

use std::ops::Range;
use std::rc::Rc;

use super::values::Origin;
use super::{Compiler, End, Frame, NIL, Path, Slot, Type, Walked, mismatch, refuse};
use crate::script::Hook;
use crate::script::bytecode::{Instruction, Operand, Prototype, Run};
use crate::script::program::{self, Cost, FloatOp, Function, Kind, Op, Register, SCRATCH};
use crate::script::snapshot::FunctionId;

/// A bit for each register of a function.
type Registers = u128;

/// What is known at each instruction of a function, on every path.
pub(super) struct Facts {
    /// The registers whose values may still be read.
    pub(super) live: Vec<Registers>,
    /// Whether several instructions lead here.
    pub(super) is_join: Vec<bool>,
}

impl Facts {
    fn of(prototype: &Prototype) -> Facts {
        let len = prototype.code.len();
        let mut ways_in = vec![0; len];
        ways_in[0] = 1;
        for next in (0..len).flat_map(|at| prototype.successors(at)) {
            ways_in[next] += 1;
        }
        let mut live = vec![0; len];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for at in (0..len).rev() {
                let successors = prototype.successors(at);
                let after = successors.fold(0, |after, next| after | live[next]);
                let (read, written) = reads_and_writes(&prototype.code[at]);
                let before = after & !written | read;
                has_changed |= std::mem::replace(&mut live[at], before) != before;
            }
        }
        let is_join = ways_in.into_iter().map(|ways: u32| ways > 1).collect();
        Facts { live, is_join }
    }
}

/// The registers that an instruction may read, and those that it is sure to write.
fn reads_and_writes(instruction: &Instruction) -> (Registers, Registers) {
    use Instruction::*;
    let span =
        |registers: Range<usize>| registers.fold(0, |set: Registers, register| set | 1 << register);
    let one = |register: usize| 1 << register;
    let run = |run: Run| span(run.registers(Registers::BITS as usize));
    let all = |operands: &[Operand]| {
        operands.iter().fold(0, |set, operand| match *operand {
            Operand::Register(register) => set | one(register),
            _ => set,
        })
    };
    match *instruction {
        Nothing | Jump(_) | Close => (0, 0),
        Move(to, ref from) => (all(std::slice::from_ref(from)), one(to)),
        FalseAndSkip(to) | NewTable(to) | Closure(to, _) => (0, one(to)),
        Nils(ref registers) => (0, span(registers.clone())),
        SetUpvalue(_, from) | Test(_, from, _) => (one(from), 0),
        Get(to, ref operands) | Binary(to, _, ref operands) => (all(operands), one(to)),
        Method(to, ref operands) => (all(operands), span(to..to + 2)),
        Set(ref operands) => (all(operands), 0),
        SetList(list, items, _) => (one(list) | run(items), 0),
        Unary(to, _, from) => (one(from), one(to)),
        Concat(ref registers) => (span(registers.clone()), 0),
        Compare(_, ref operands, _) => (all(operands), 0),
        Call(arguments, results) => (one(results.first) | run(arguments), run(results)),
        Return(values) => (run(values), 0),
        ForStart(first, _) | ForNext(first, _) => (span(first..first + 3), one(first + 3)),
        Iterate(first, len) => (span(first..first + 3), span(first + 4..first + 4 + len)),
        IterateNext(first, _) => (one(first + 4), 0),
        Varargs(values) => (0, run(values)),
    }
}

/// Whether a register is a parameter that keeps its value throughout the function.
pub(super) fn is_fixed(prototype: &Prototype, register: usize) -> bool {
    let changes = |instruction: &Instruction| match *instruction {
        Instruction::Test(to, from, _) => to == register && to != from,
        _ => reads_and_writes(instruction).1 >> register & 1 == 1,
    };
    register < prototype.parameters && !prototype.code.iter().any(changes)
}

/// Whether the next use of a register after `at` is one at which nil is an error, or at least
/// unusual. It is only a guess at which paths are worth compiling.
pub(super) fn is_nil_unusual(prototype: &Prototype, at: usize, register: usize) -> bool {
    use Instruction::*;
    let reads = |later: &&Instruction| reads_and_writes(later).0 >> register & 1 == 1;
    let next = prototype.code[at + 1..].iter().find(reads);
    matches!(
        next,
        Some(Binary(..) | SetList(..) | Concat(_) | ForStart(..))
    )
}

/// The minimum number of steps that Lua could take for a round of the loop from `first` to `last`.
pub(super) fn cost(prototype: &Prototype, first: usize, last: usize) -> Cost {
    use Instruction::{Jump, Nothing};
    let mut fewest = vec![Cost::MAX; prototype.code.len()];
    fewest[first] = 1;
    for at in first..last {
        let is_free = matches!(prototype.code[at], Nothing | Jump(_));
        let steps = fewest[at].saturating_add((!is_free).into());
        for next in prototype.successors(at) {
            fewest[next] = fewest[next].min(steps);
        }
    }
    let steps = fewest[last];
    if steps < Cost::MAX { steps } else { 1 }
}

/// Shortens each jump that leads to another jump.
pub(super) fn shorten_jumps(ops: &mut [Op]) {
    for at in 0..ops.len() {
        let mut op = ops[at];
        // Every loop has an op that counts steps, so this ends.
        while let Some(label) = op.label()
            && let Op::Jump(next) = ops[usize::from(*label)]
        {
            *label = next;
        }
        if let Op::Jump(label) = op
            && let last @ (Op::Finish(_) | Op::Repeat(..)) = ops[usize::from(label)]
        {
            op = last;
        }
        ops[at] = op;
    }
}

impl Compiler<'_> {
    pub(super) fn facts(&mut self) -> Walked<Rc<Facts>> {
        let prototype = self.prototype();
        if self.frame().base + prototype.registers >= SCRATCH.into() {
            return refuse("has too many variables");
        }
        let facts = self.facts.entry(self.frame().function);
        Ok(facts.or_insert_with(|| Facts::of(prototype).into()).clone())
    }

    pub(super) fn start_for(&mut self, first: usize, exit: usize) -> Walked {
        let [start, limit, step] = [0, 1, 2].map(|index| self.slot(first + index));
        let direction = self.constant_at(step.at).map(i64::signum);
        match ([start.of, limit.of, step.of], direction) {
            ([Type::Integer, Type::Integer, Type::Integer], _) => {}
            ([Type::Integer, Type::Float, Type::Integer], Some(-1)) => {
                self.round(first + 1, FloatOp::Ceil, limit)?
            }
            ([Type::Integer, Type::Float, Type::Integer], Some(_)) => {
                self.round(first + 1, FloatOp::Floor, limit)?
            }
            _ => return mismatch(&[start, limit, step], "counts in floats"),
        }
        self.settle(self.frame().base);
        self.define(first + 3, Type::Integer)?;
        self.branch(Op::ForStart(first as Register, 0), exit);
        Ok(())
    }

    /// Compiles a round of `for ... in ipairs(list)`, which has `len` variables.
    pub(super) fn next_item(&mut self, first: usize, len: usize) -> Walked {
        let [iterator, list, index] = [0, 1, 2].map(|index| self.slot(first + index));
        let (Type::Library(super::library::NEXT_ITEM), Type::List(site), Type::Integer) =
            (iterator.of, list.of, index.of)
        else {
            let reason = "has a `for` over something other than ipairs()";
            return mismatch(&[iterator, list], reason);
        };
        let Frame { at, .. } = self.frame();
        let Instruction::IterateNext(_, body) = self.prototype().code[at + 1] else {
            unreachable!("Lua's compiler puts it there");
        };
        self.move_home(first + 2);
        let counter = self.define(first + 2, Type::Integer)?;
        self.assign(first + 4, Slot::new(Type::Integer, counter))?;
        (first + 6..first + 4 + len).try_for_each(|extra| self.assign(extra, NIL))?;
        self.define(first + 5, Type::Integer)?;
        let next = Op::NextItem(counter, list.at, cost(self.prototype(), body, at), 0);
        self.branch_with(next, first + 4, NIL);
        self.decode(first + 5, site)
    }

    pub(super) fn call(&mut self, arguments: Run, results: Run) -> Walked {
        let Frame { base, at, .. } = self.frame();
        let (to, values) = (base + results.first, self.run(arguments));
        let function = match self.slot(to).of {
            Type::Function(function) => function,
            Type::Library(name) => {
                self.call_library(name, to, &values, results.len)?;
                self.go_to(at + 1);
                return Ok(());
            }
            _ => return mismatch(&[self.slot(to)], "calls what is no function"),
        };
        require_listed(&values)?;
        let parameters = self.code.snapshot.functions[function].prototype.parameters;
        self.fit(to + 1, values.len(), Some(parameters))?;
        if (self.path.frames.iter()).any(|frame| frame.function == function) {
            return self.recurse(function, to, results.len);
        }
        self.path.frames.push(Frame::new(function, to + 1));
        Ok(())
    }

    /// Adjusts the `len` values from the slot `first` to the number `wanted`, by adding nils or
    /// dropping values.
    pub(super) fn fit(&mut self, first: usize, len: usize, wanted: Option<usize>) -> Walked {
        let wanted = wanted.unwrap_or(len);
        (first + len..first + wanted).try_for_each(|missing| self.assign(missing, NIL))?;
        self.path.slots.truncate(first + wanted);
        Ok(())
    }

    /// Does as [`Compiler::fit`] for one value that is encoded as a list holds it. If it is nil, a
    /// separate path goes on.
    pub(super) fn fit_or_nil(&mut self, to: usize, wanted: Option<usize>) -> Walked {
        self.fit(to, 1, wanted.map(|wanted| wanted.max(1)))?;
        self.branch_on_mark(to, program::NIL, Type::Nil)
    }

    /// Calls a function that is already under way. Its arguments are the last slots, after `to`.
    fn recurse(&mut self, function: FunctionId, to: usize, wanted: Option<usize>) -> Walked {
        let base = self.code.layout.ids().len();
        self.settle(base);
        self.emit(Op::Save(to as Register));
        let mut slots = self.path.slots[..base].to_vec();
        for index in to + 1..self.path.slots.len() {
            let mut argument = self.slot(index);
            if argument.has_register() {
                self.emit(Op::Move(slots.len() as Register, argument.at));
                argument.at = slots.len() as Register;
            }
            slots.push(argument);
        }
        let frames = vec![Frame::new(function, base)];
        let callee = Path {
            frames,
            slots,
            is_recursive: true,
        };
        self.jump_to(Op::Call(0), callee);
        self.emit(Op::Restore(to as Register));
        self.compute(to, Type::Integer, |to| Op::Move(to, SCRATCH))?;
        self.fit_or_nil(to, wanted)?;
        let site = self.site(Origin::Result(function));
        self.decode(to, site)?;
        self.go_to(self.frame().at + 1);
        Ok(())
    }

    pub(super) fn return_values(&mut self, run: Run) -> Walked {
        let values = self.run(run);
        require_listed(&values)?;
        let Frame { function, base, .. } = self.frame();
        let first = values.first().copied().unwrap_or(NIL);
        if self.path.frames.len() == 1 && !self.path.is_recursive {
            return self.finish(first);
        } else if self.path.frames.len() == 1 {
            if values.len() > 1 {
                return refuse("returns several values from a recursion");
            }
            let site = self.site(Origin::Result(function));
            let cell = self.encode(first, site)?;
            self.emit(match first.of {
                Type::Nil | Type::Boolean(_) => Op::ReturnMark(cell),
                _ => Op::Return(cell),
            });
            return Err(End::Done);
        }
        // Each value moves down, so a move harms none that follows.
        for index in 0..values.len() {
            self.assign(base - 1 + index, self.slot(base + run.first + index))?;
        }
        self.path.frames.pop();
        let Frame { at, .. } = self.frame();
        let Instruction::Call(_, results) = self.prototype().code[at] else {
            unreachable!("only a call enters a function");
        };
        self.go_to(at + 1);
        self.fit(base - 1, values.len(), results.len)
    }

    /// Ends the call of the hook.
    fn finish(&mut self, result: Slot) -> Walked {
        let number = match (self.signature.hook, result.of) {
            (Hook::Wins | Hook::Valid, Type::Boolean(truth)) => self.constant(truth.into())?,
            (Hook::Value, Type::Integer) => result.at,
            (Hook::Moves, Type::Nil | Type::Boolean(_) | Type::Integer) => self.constant(0)?,
            (Hook::Wins | Hook::Valid | Hook::Value | Hook::Moves, _) => return Err(End::GiveUp),
            (Hook::Piles, _) if self.signature.pile_len.is_none() => {
                if self.kind(result.of, 1) != Kind::List(Kind::Integer.into()) {
                    return Err(End::GiveUp);
                }
                result.at
            }
            (Hook::Answer | Hook::Piles, _) => return self.stop_with_results(&[result]),
            (Hook::Adjust, _) => {
                let fields = self.path.slots[self.code.layout.ids()].to_vec();
                self.pass.program.fields = self.code.effects.fields(Hook::Adjust);
                return self.stop_with_results(&fields);
            }
        };
        self.emit(Op::Finish(number));
        Err(End::Done)
    }

    fn stop_with_results(&mut self, results: &[Slot]) -> Walked {
        let call = self.add_call(Function::Results, results);
        self.emit(Op::Stop(SCRATCH, call));
        Err(End::Done)
    }
}

/// Refuses a run of values whose length is known only at run time.
pub(super) fn require_listed(values: &[Slot]) -> Walked {
    if let Some(Type::Items(_)) = values.last().map(|last| last.of) {
        return refuse("passes on all of table.unpack()");
    }
    Ok(())
}
