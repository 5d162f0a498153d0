//! Compiles calls of Lua's library, and of `grundy`, `leave` and `random`.

use super::{Compiler, End, NIL, Slot, Test, Type, Walked, flow, mismatch, refuse};
use crate::script::Hook;
use crate::script::bytecode::{Comparison, Unary};
use crate::script::program::{FloatOp, Function, Kind, Op, SCRATCH};

/// The functions that can be compiled, at least for some types of argument.
const COMPILED: &str = "assert grundy ipairs leave random tostring math.abs math.ceil math.exp \
    math.floor math.log math.max math.min math.sqrt math.tointeger string.byte string.char \
    string.format string.len string.rep string.sub table.concat table.insert table.remove \
    table.sort table.unpack";

/// The name of the iterator that `ipairs` returns.
pub(super) const NEXT_ITEM: &str = "the iterator of ipairs";

pub(super) fn named(name: &str) -> Walked<Type> {
    match COMPILED.split(' ').find(|&own| own == name) {
        Some(name) => Ok(Type::Library(name)),
        // Lua must run the call again to word the error.
        None if name == "error" => Err(End::GiveUp),
        None => refuse(format!("uses {name}()")),
    }
}

impl Compiler<'_> {
    /// Compiles a call whose results go to the slots from `to`, as many as are `wanted`.
    pub(super) fn call_library(
        &mut self,
        name: &str,
        to: usize,
        arguments: &[Slot],
        wanted: Option<usize>,
    ) -> Walked {
        use Type::{Float, Integer, Items, List, Text};
        let types: Vec<_> = arguments.iter().map(|argument| argument.of).collect();
        let first = arguments.first().copied().unwrap_or(NIL);
        let items = match first.of {
            List(_) | Items(_) => self.kind(first.of, 1),
            _ => Kind::Other,
        };
        let holds = |kind: Kind| items == Kind::List(kind.into());
        let mut results = 1;
        match (name, &types[..]) {
            ("assert", [_, ..]) if first.is_true() => {
                flow::require_listed(arguments)?;
                for index in to..to + arguments.len() {
                    self.assign(index, self.slot(index + 1))?;
                }
                results = arguments.len();
            }
            ("assert", _) => return Err(End::GiveUp),
            ("ipairs", [List(_)]) => {
                let zero = self.integer(0)?;
                self.assign(to, Slot::fixed(Type::Library(NEXT_ITEM)))?;
                self.assign(to + 2, zero)?;
                results = 3;
            }
            ("leave", _) => {
                self.leave(arguments)?;
                results = 0;
            }
            ("grundy", _) => {
                flow::require_listed(arguments)?;
                let call = self.add_call(Function::Grundy, arguments);
                let to = self.define(to, Integer)?;
                match (self.signature.pile_len, &types[..]) {
                    (None | Some(1), [Integer]) => self.emit(Op::Grundy(to, first.at)),
                    (Some(2), [Integer, Integer]) => {
                        self.emit(Op::GrundyPair(to, first.at, arguments[1].at))
                    }
                    _ => {}
                }
                self.emit(Op::Stop(to, call));
            }
            ("random", [Integer, Integer]) => {
                let call = self.add_call(Function::Random, arguments);
                self.compute(to, Integer, |to| Op::Stop(to, call))?;
            }

            ("math.floor" | "math.ceil" | "math.tointeger", [Integer]) => self.assign(to, first)?,
            ("math.min" | "math.max", [Integer]) | ("tostring", [Text]) => {
                self.assign(to, first)?
            }
            ("math.floor", [Float]) => self.round(to, FloatOp::Floor, first)?,
            ("math.ceil", [Float]) => self.round(to, FloatOp::Ceil, first)?,
            ("math.tointeger", [Float]) => self.round(to, FloatOp::ToInteger, first)?,
            ("math.abs", [Integer]) => self.compute(to, Integer, |to| Op::Abs(to, first.at))?,
            ("math.abs", [Float]) => self.float(to, FloatOp::Abs, arguments)?,
            ("math.sqrt", [Integer | Float]) => self.float(to, FloatOp::Sqrt, arguments)?,
            ("math.exp", [Integer | Float]) => self.float(to, FloatOp::Exp, arguments)?,
            ("math.log", [Integer | Float]) => self.float(to, FloatOp::Log, arguments)?,
            ("math.log", [Integer | Float, Integer | Float]) => {
                self.float(to, FloatOp::LogToBase, arguments)?
            }
            ("math.min", [Items(_)]) if holds(Kind::Integer) => {
                self.result(to, Integer, Function::Least, arguments)?
            }
            ("math.max", [Items(_)]) if holds(Kind::Integer) => {
                self.result(to, Integer, Function::Largest, arguments)?
            }
            ("math.min" | "math.max", [Integer, ..]) if types.iter().all(|&of| of == Integer) => {
                let extreme = if name == "math.min" { Op::Min } else { Op::Max };
                let to = self.define(to, Integer)?;
                let mut so_far = first.at;
                for other in &arguments[1..] {
                    self.emit(extreme(to, std::mem::replace(&mut so_far, to), other.at));
                }
            }
            ("math.min" | "math.max", [Integer | Float, Integer | Float]) => {
                return self.choose_extreme(to, name == "math.min", wanted);
            }

            ("tostring", [Integer]) => self.concat(to, arguments)?,
            ("string.len", [Text]) => self.unary(to, Unary::Length, first)?,
            ("string.char", [Integer]) => self.result(to, Text, Function::Char, arguments)?,
            ("string.rep", [Text, Integer]) => self.result(to, Text, Function::Rep, arguments)?,
            ("string.sub", [Text, Integer] | [Text, Integer, Integer]) => {
                let arguments = [arguments, &[self.integer(-1)?]].concat();
                self.result(to, Text, Function::Sub, &arguments[..3])?;
            }
            ("string.byte", [Text] | [Text, Integer]) => {
                let arguments = [arguments, &[self.integer(1)?]].concat();
                self.result(to, Integer, Function::Byte, &arguments[..2])?;
                // Lua returns nothing past the end, which is the same to all that is compiled.
                self.fit_or_nil(to, wanted)?;
            }
            ("string.format", [Text, ..]) if self.constant_at(first.at).is_some() => {
                self.format(to, arguments)?
            }

            ("table.concat", [List(_)] | [List(_), Text])
                if holds(Kind::Integer) || holds(Kind::Text) =>
            {
                let arguments = [arguments, &[self.text(b"")?]].concat();
                self.result(to, Text, Function::Join, &arguments[..2])?;
            }
            ("table.insert", [List(_), _]) if arguments[1] != NIL => {
                let one = self.constant(1)?;
                self.emit(Op::Length(SCRATCH, first.at));
                self.emit(Op::Add(SCRATCH, SCRATCH, one));
                self.set_item(first, SCRATCH, arguments[1])?;
                results = 0;
            }
            ("table.insert", &[List(site), Integer, Integer | Text | List(_)]) => {
                self.learn(site, types[2])?;
                self.library(Function::Insert, arguments);
                results = 0;
            }
            ("table.remove", &([List(site)] | [List(site), Integer])) => {
                self.result(to, Integer, Function::Remove, arguments)?;
                self.fit(to, 1, wanted.map(|wanted| wanted.max(1)))?;
                return self.decode(to, site);
            }
            ("table.sort", [List(_)]) if holds(Kind::Integer) => {
                self.library(Function::Sort, arguments);
                results = 0;
            }
            ("table.unpack", &[List(site)]) => match wanted {
                None => self.assign(to, Slot::new(Items(site), first.at))?,
                Some(len) if items != Kind::Other => {
                    self.unpack(to, first, self.item_type(site).ok_or(End::GiveUp)?, len)?;
                    results = len;
                }
                Some(_) => return refuse("unpacks a list of booleans"),
            },
            _ => return mismatch(arguments, &format!("calls {name}() with such arguments")),
        }
        self.fit(to, results, wanted)
    }

    /// Compiles a call whose result, if it has one, goes to [`SCRATCH`].
    pub(super) fn library(&mut self, function: Function, arguments: &[Slot]) {
        let call = self.add_call(function, arguments);
        self.emit(Op::Library(SCRATCH, call));
    }

    fn result(&mut self, to: usize, of: Type, function: Function, arguments: &[Slot]) -> Walked {
        let call = self.add_call(function, arguments);
        self.compute(to, of, |to| Op::Library(to, call))
    }

    /// Rounds a float to an integer.
    pub(super) fn round(&mut self, to: usize, rounding: FloatOp, value: Slot) -> Walked {
        let from = value.at;
        self.compute(to, Type::Integer, |to| Op::Float(to, rounding, from, from))
    }

    /// Compiles `math.min` or `math.max` of two numbers. The result keeps the type of the one that
    /// is chosen.
    fn choose_extreme(&mut self, to: usize, is_min: bool, wanted: Option<usize>) -> Walked {
        if wanted.is_some_and(|wanted| wanted > 1) {
            return refuse("takes several results of math.min() or math.max()");
        }
        let [first, second] = [self.slot(to + 1), self.slot(to + 2)];
        let operands = if is_min {
            [second, first]
        } else {
            [first, second]
        };
        let Test::Jump(jump) = self.compare(Comparison::Less, operands, true)? else {
            unreachable!("both are numbers");
        };
        self.assign(to, first)?;
        self.fit(to, 1, None)?;
        self.branch_with(jump, to, second);
        Ok(())
    }

    /// Loads the first `len` items of a list, which must have them all.
    fn unpack(&mut self, to: usize, list: Slot, item: Type, len: usize) -> Walked {
        let (length, wanted) = (SCRATCH + 1, self.constant(len as i64)?);
        self.emit(Op::Move(SCRATCH, list.at));
        self.emit(Op::Length(length, SCRATCH));
        self.give_up_at(Op::JumpIfLess(length, wanted, 0));
        for index in 0..len {
            let to = self.define(to + index, item)?;
            let index = self.constant(index as i64 + 1)?;
            self.give_up_at(Op::Get(to, SCRATCH, index, 0));
        }
        Ok(())
    }

    pub(super) fn concat(&mut self, to: usize, parts: &[Slot]) -> Walked {
        if !(parts.iter()).all(|part| matches!(part.of, Type::Integer | Type::Text)) {
            return mismatch(parts, "joins what is no string or integer");
        }
        self.result(to, Type::Text, Function::Concat, parts)
    }

    /// Compiles `string.format`, if the format is constant and has only `%d` and `%s`.
    fn format(&mut self, to: usize, arguments: &[Slot]) -> Walked {
        let span = self.constant_at(arguments[0].at).expect("it is constant") as usize;
        let format = self.pass.program.text[span >> 32..][..span as u32 as usize].to_vec();
        let mut pieces = format.split(|&byte| byte == b'%');
        let mut parts = vec![self.text(pieces.next().unwrap_or_default())?];
        let mut values = arguments[1..].iter();
        for piece in pieces {
            let value = *values.next().unwrap_or(&NIL);
            match (piece, value.of) {
                ([b'd' | b's', rest @ ..], Type::Integer) | ([b's', rest @ ..], Type::Text) => {
                    parts.extend([value, self.text(rest)?]);
                }
                ([b'd', ..], Type::Nil) => return Err(End::GiveUp),
                _ => return refuse("formats more than integers with `%d` and strings with `%s`"),
            }
        }
        self.concat(to, &parts)
    }

    fn leave(&mut self, piles: &[Slot]) -> Walked {
        flow::require_listed(piles)?;
        let call = self.add_call(Function::Leave, piles);
        let pile_len = self.signature.pile_len.unwrap_or(1);
        if self.signature.hook == Hook::Moves
            && piles.iter().all(|part| part.of == Type::Integer)
            && !piles.is_empty()
            && piles.len().is_multiple_of(pile_len.into())
        {
            self.emit(match (pile_len, piles) {
                (1, [pile]) => Op::Leave(pile.at),
                (1, [first, second]) => Op::LeaveTwo(first.at, second.at),
                (2, [first, second]) => Op::LeavePair(first.at, second.at),
                _ => Op::LeaveAll(pile_len, call),
            });
        }
        self.emit(Op::Stop(SCRATCH, call));
        Ok(())
    }
}
