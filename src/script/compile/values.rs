//! Constants, globals and lists, as the compiler sees them.

use std::sync::Arc;

use super::{Compiler, End, Frame, NIL, Slot, Type, Walked, flow, library, mismatch, refuse, sets};
use crate::format::{self, FieldId};
use crate::script::bytecode::Operand;
use crate::script::effects::Node;
use crate::script::program::{
    self, Call, CallId, FALSE, FIRST_CONSTANT, FloatOp, Function, INVARIANTS, Kind, Op, Register,
    SCRATCH, Span, TRUE,
};
use crate::script::snapshot::{FunctionId, TableId, Value};

/// How deep lists may be nested, in a constant or in a result.
const MAX_DEPTH: usize = 4;
/// The distance by which the keys of a constant table may exceed its number of entries.
const MAX_GAPS: usize = 1 << 12;

pub(super) type SiteId = usize;

/// The place where a list was made.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(super) enum Origin {
    /// The `{}` at this instruction.
    Constructor(FunctionId, usize),
    Field(FieldId),
    Argument(usize),
    Constant(TableId),
    /// The rows of the lists of another site.
    Rows(SiteId),
    /// The results of a recursive function. They are no list, but are encoded as a list's items
    /// are.
    Result(FunctionId),
}

/// The types that the lists of one origin may hold, besides nil.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Site {
    /// The type of every item that is no boolean.
    item: Option<Type>,
    has_booleans: bool,
    /// The site that has replaced this one, because some list holds lists of both.
    merged_into: Option<SiteId>,
}

impl Compiler<'_> {
    /// The register that always holds these bits.
    pub(super) fn constant(&mut self, bits: i64) -> Walked<Register> {
        let constants = &mut self.pass.program.constants;
        let known = constants.iter().position(|&own| own == bits);
        let index = known.unwrap_or(constants.len());
        if known.is_none() {
            constants.push(bits);
        }
        match Register::try_from(index + usize::from(FIRST_CONSTANT)) {
            Ok(register) if register < INVARIANTS.start => Ok(register),
            _ => refuse("has too many constants"),
        }
    }

    pub(super) fn constant_at(&self, register: Register) -> Option<i64> {
        let index = register.checked_sub(FIRST_CONSTANT)?;
        self.pass.program.constants.get(usize::from(index)).copied()
    }

    pub(super) fn integer(&mut self, number: i64) -> Walked<Slot> {
        self.load(&Value::Integer(number), b"")
    }

    pub(super) fn text(&mut self, text: &[u8]) -> Walked<Slot> {
        self.load(&Value::Text(text.into()), b"")
    }

    /// Loads a value that never changes. `name` is the variable that holds it.
    pub(super) fn load(&mut self, value: &Value, name: &[u8]) -> Walked<Slot> {
        let is_named = |[key, _]: &[Value; 2]| matches!(key, Value::Text(_));
        let (of, bits) = match *value {
            Value::Nil => return Ok(NIL),
            Value::Boolean(truth) => return Ok(Slot::fixed(Type::Boolean(truth))),
            Value::Function(function) => return Ok(Slot::fixed(Type::Function(function))),
            Value::Library(ref name) => return library::named(name).map(Slot::fixed),
            Value::Globals => return Ok(Slot::fixed(Type::Globals)),
            Value::Table(table) if self.code.snapshot.tables[table].others.iter().any(is_named) => {
                self.require_constant(&Node::Table(table), name)?;
                return Ok(Slot::fixed(Type::Record(table)));
            }
            Value::Table(table) => {
                let site = self.site(Origin::Constant(table));
                let index = self.constant_list(table, site, name, MAX_DEPTH)?;
                (Type::List(site), index)
            }
            Value::Integer(number) => (Type::Integer, number),
            Value::Float(number) => (Type::Float, number.to_bits() as i64),
            Value::Text(ref text) => (Type::Text, self.span(text)?),
        };
        Ok(Slot::new(of, self.constant(bits)?))
    }

    pub(super) fn require_constant(&self, place: &Node, name: &[u8]) -> Walked {
        if self.code.effects.is_constant(place) {
            return Ok(());
        }
        refuse_use(name, "a function may change")
    }

    fn span(&mut self, text: &Arc<[u8]>) -> Walked<Span> {
        let all = &mut self.pass.program.text;
        if all.len() + text.len() > i32::MAX as usize {
            return refuse("has too much constant text");
        }
        Ok(*self.pass.texts.entry(text.clone()).or_insert_with(|| {
            all.extend_from_slice(text);
            ((all.len() - text.len()) << 32 | text.len()) as Span
        }))
    }

    /// The index of the program's copy of a table.
    fn constant_list(
        &mut self,
        table: TableId,
        site: SiteId,
        name: &[u8],
        depth: usize,
    ) -> Walked<i64> {
        self.require_constant(&Node::Table(table), name)?;
        if let Some(&index) = self.pass.lists.get(&(table, site)) {
            return Ok(index);
        }
        let unfit = || refuse_use(name, "is no plain list");
        let own = &self.code.snapshot.tables[table];
        let items = (1..).map(Some).zip(&own.items);
        let others = own.others.iter().map(|[key, value]| match *key {
            Value::Integer(index) => (usize::try_from(index).ok(), value),
            _ => (None, value),
        });
        let max = 4 * (own.items.len() + own.others.len()) + MAX_GAPS;
        let mut cells = vec![program::NIL];
        for (index, value) in items.chain(others) {
            let (of, cell) = match *value {
                Value::Boolean(truth) => (Type::Boolean(truth), if truth { TRUE } else { FALSE }),
                Value::Integer(number) if number > TRUE => (Type::Integer, number),
                Value::Float(number) if number.to_bits() as i64 > TRUE => {
                    (Type::Float, number.to_bits() as i64)
                }
                Value::Text(ref text) => (Type::Text, self.span(text)?),
                Value::Table(row) if depth > 0 => {
                    let rows = self.site(Origin::Rows(site));
                    let index = self.constant_list(row, rows, name, depth - 1)?;
                    (Type::List(rows), index)
                }
                _ => return unfit(),
            };
            let Some(index) = index.filter(|&index| index <= max) else {
                return unfit();
            };
            self.learn(site, of)?;
            cells.resize(cells.len().max(index + 1), program::NIL);
            cells[index] = cell;
        }
        let index = self.pass.program.lists.len() as i64;
        self.pass.program.lists.push(cells);
        self.pass.lists.insert((table, site), index);
        Ok(index)
    }

    pub(super) fn field_type(&mut self, field: FieldId) -> Walked<Type> {
        let layout = &self.code.layout;
        let item = if layout.field_type(field).is_number() {
            Type::Integer
        } else {
            Type::Text
        };
        match layout.kind(field) {
            format::Kind::Number => {
                self.pass.program.naturals |= u16::from(layout.is_natural(field)) << field;
                Ok(item)
            }
            format::Kind::List | format::Kind::Column => self.list_of(Origin::Field(field), item),
            format::Kind::Rows => {
                let site = self.site(Origin::Field(field));
                let row = self.list_of(Origin::Rows(site), item)?;
                self.list_of(Origin::Field(field), row)
            }
        }
    }

    pub(super) fn list_of(&mut self, origin: Origin, item: Type) -> Walked<Type> {
        let site = self.site(origin);
        // No code uses this site yet, so what is learnt here outdates nothing.
        let has_learnt = self.pass.has_learnt;
        self.learn(site, item)?;
        self.pass.has_learnt = has_learnt;
        Ok(Type::List(site))
    }

    pub(super) fn site(&mut self, origin: Origin) -> SiteId {
        let id = *self.site_ids.entry(origin).or_insert_with(|| {
            self.sites.push(Site::default());
            self.sites.len() - 1
        });
        self.resolve(id)
    }

    fn resolve(&self, mut site: SiteId) -> SiteId {
        while let Some(other) = self.sites[site].merged_into {
            site = other;
        }
        site
    }

    /// The type of a site's items that are no booleans, if it has any.
    pub(super) fn item_type(&self, site: SiteId) -> Option<Type> {
        match self.sites[self.resolve(site)].item? {
            Type::List(rows) => Some(Type::List(self.resolve(rows))),
            item => Some(item),
        }
    }

    /// Notes that the lists of a site may hold this type.
    pub(super) fn learn(&mut self, site: SiteId, of: Type) -> Walked {
        let site = self.resolve(site);
        let before = self.sites[site];
        match (self.item_type(site), of) {
            (_, Type::Nil) => {}
            (_, Type::Boolean(_)) => self.sites[site].has_booleans = true,
            (Some(Type::List(rows)), Type::List(more)) => self.merge(rows, self.resolve(more))?,
            (Some(item), _) if item == of => {}
            (None, Type::Integer | Type::Float | Type::Text | Type::List(_)) => {
                self.sites[site].item = Some(of)
            }
            (None, _) => return refuse("puts a function, or a table with names, in a list"),
            (Some(_), _) => {
                return refuse("mixes types in one list, or in the results of a recursion");
            }
        }
        self.pass.has_learnt |= self.sites[site] != before;
        Ok(())
    }

    fn merge(&mut self, site: SiteId, other: SiteId) -> Walked {
        if site == other {
            return Ok(());
        }
        self.pass.has_learnt = true;
        self.sites[other].merged_into = Some(site);
        self.learn_all(site, self.sites[other])
    }

    fn learn_all(&mut self, site: SiteId, other: Site) -> Walked {
        let booleans = other.has_booleans.then_some(Type::Boolean(true));
        let mut types = other.item.into_iter().chain(booleans);
        types.try_for_each(|of| self.learn(site, of))
    }

    /// The register that holds a value in the encoding of this site's lists.
    pub(super) fn encode(&mut self, value: Slot, site: SiteId) -> Walked<Register> {
        self.learn(site, value.of)?;
        match value.of {
            Type::Nil => self.constant(program::NIL),
            Type::Boolean(truth) => self.constant(if truth { TRUE } else { FALSE }),
            _ => Ok(value.at),
        }
    }

    /// Gives a type to the slot `to`, whose register holds an item of this site other than nil.
    /// Each boolean gets a separate path.
    pub(super) fn decode(&mut self, to: usize, site: SiteId) -> Walked {
        let item = self.item_type(site);
        if self.sites[self.resolve(site)].has_booleans {
            self.branch_on_mark(to, FALSE, Type::Boolean(false))?;
            if item.is_none() {
                return self.assign(to, Slot::fixed(Type::Boolean(true)));
            }
            self.branch_on_mark(to, TRUE, Type::Boolean(true))?;
        }
        self.path.slots[to].of = item.ok_or(End::GiveUp)?;
        Ok(())
    }

    /// Starts a path for when the register of the slot `to` holds `mark`. On it, the slot has the
    /// type `of`.
    pub(super) fn branch_on_mark(&mut self, to: usize, mark: i64, of: Type) -> Walked {
        let jump = Op::JumpIfEqual(to as Register, self.constant(mark)?, 0);
        self.branch_with(jump, to, Slot::fixed(of));
        Ok(())
    }

    /// `to = table[key]`
    pub(super) fn get(&mut self, to: usize, table: Slot, key: &Operand) -> Walked {
        let snapshot = &self.code.snapshot;
        let value = match (table.of, key) {
            (Type::Globals, Operand::Constant(Value::Text(name))) => match self.field(name) {
                Some(field) => {
                    self.pass.program.fields |= 1 << field;
                    self.slot(field)
                }
                None => {
                    self.require_constant(&Node::Global(name.clone()), name)?;
                    self.load(snapshot.global(name), name)?
                }
            },
            (Type::Record(record), Operand::Constant(key @ Value::Text(name))) => {
                self.load(snapshot.tables[record].field(key), name)?
            }
            (Type::List(site), _) => {
                let index = self.index(key)?;
                let to_register = self.define(to, Type::Integer)?;
                let get = Op::Get(to_register, table.at, index, 0);
                let Frame { base, at, .. } = self.frame();
                if flow::is_nil_unusual(self.prototype(), at, to - base) {
                    self.give_up_at(get);
                } else {
                    self.branch_with(get, to, NIL);
                }
                return self.decode(to, site);
            }
            _ => return mismatch(&[table], "indexes what is no list"),
        };
        self.assign(to, value)
    }

    /// Emits an op whose jump gives up.
    pub(super) fn give_up_at(&mut self, jump: Op) {
        self.jump_to(jump, super::Path::default());
    }

    /// `table[key] = value`
    pub(super) fn set(&mut self, table: Slot, key: &Operand, value: Slot) -> Walked {
        match (table.of, key) {
            (Type::Globals, Operand::Constant(Value::Text(name))) => match self.field(name) {
                Some(field) if !self.signature.hook.takes_pile() && !self.path.is_recursive => {
                    self.assign(field, value)
                }
                _ => refuse(sets(name)),
            },
            (Type::List(_), _) => {
                let index = self.index(key)?;
                self.set_item(table, index, value)
            }
            _ => mismatch(&[table], "stores in what is no list"),
        }
    }

    pub(super) fn set_item(&mut self, list: Slot, index: Register, value: Slot) -> Walked {
        let Type::List(site) = list.of else {
            unreachable!("its callers have seen to that");
        };
        let cell = self.encode(value, site)?;
        self.emit(match value.of {
            Type::Nil | Type::Boolean(_) => Op::SetMark(list.at, index, cell),
            _ => Op::Set(list.at, index, cell),
        });
        Ok(())
    }

    /// Stores the items of a constructor, after the first `before`.
    pub(super) fn set_items(&mut self, list: Slot, items: &[Slot], before: usize) -> Walked {
        for (before, &item) in (before as i64..).zip(items) {
            if let (Type::List(site), Type::Items(other)) = (list.of, item.of) {
                self.learn_all(site, self.sites[self.resolve(other)])?;
                let arguments = [list, self.integer(before)?, item];
                self.library(Function::Extend, &arguments);
            } else {
                let index = self.constant(before + 1)?;
                self.set_item(list, index, item)?;
            }
        }
        Ok(())
    }

    fn index(&mut self, key: &Operand) -> Walked<Register> {
        match self.operand(key)? {
            Slot { of: Type::Text, .. } => refuse("has a table whose keys are strings"),
            key => self.convert(key, FloatOp::ToInteger, SCRATCH),
        }
    }

    fn field(&self, name: &[u8]) -> Option<FieldId> {
        let layout = &self.code.layout;
        (layout.ids()).find(|&field| layout.name(field).as_str().as_bytes() == name)
    }

    pub(super) fn add_call(&mut self, function: Function, arguments: &[Slot]) -> CallId {
        let argument = |slot: &Slot| (self.kind(slot.of, MAX_DEPTH), slot.at);
        let arguments = arguments.iter().map(argument).collect();
        let calls = &mut self.pass.program.calls;
        calls.push(Call {
            function,
            arguments,
        });
        (calls.len() - 1) as CallId
    }

    pub(super) fn kind(&self, of: Type, depth: usize) -> Kind {
        match of {
            Type::Boolean(truth) => Kind::Boolean(truth),
            Type::Integer => Kind::Integer,
            Type::Float => Kind::Float,
            Type::Text => Kind::Text,
            Type::List(site) | Type::Items(site)
                if depth > 0 && !self.sites[self.resolve(site)].has_booleans =>
            {
                let item = self.item_type(site).unwrap_or(Type::Integer);
                Kind::List(self.kind(item, depth - 1).into())
            }
            _ => Kind::Other,
        }
    }
}

fn refuse_use<T>(name: &[u8], fault: &str) -> Walked<T> {
    refuse(format!("uses `{}`, which {fault}", name.escape_ascii()))
}
