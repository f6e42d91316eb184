//! Loads, stores, and the intrinsics that copy, fill and compare memory.

use pebble_bits::Domain;
use pebble_ir::{Access, Flags, Instruction, Kind, Op, Space, Touch, Type};

use super::{Action, Cause, Machine};
use crate::memory::{Place, Shape, Written};
use crate::pointer::is_misaligned;
use crate::world::{Class, Recipe, Side, Subject};
use crate::{Lane, Value};

impl<D: Domain> Machine<'_, '_, D> {
    /// A load from a stack object outside its lifetime gives poison, and is not undefined behavior.
    pub(super) fn check_access(
        &mut self,
        pointer: &Value<D::Word>,
        bytes: &D::Word,
        align: u64,
        touch: Touch,
        space: Space,
        when: &D::Word,
    ) {
        let (d, lane) = (self.d, &pointer[0]);
        let object = &lane.based().object;
        self.demand_if(pointer, when);
        let is_gone = match touch {
            Touch::Write => d.or(
                &self.world.is_dead(&self.state.memory, object),
                &self.world.is_read_only(object),
            ),
            Touch::Read => d.and_not(
                &self.world.is_freed(&self.state.memory, object),
                &self.stays_dereferenceable(object),
            ),
        };
        let mut is_forbidden = self.is_forbidden(lane, touch);
        if touch == Touch::Read && !d.is(&is_forbidden, false) {
            is_forbidden = d.and(&is_forbidden, &self.is_forbidden(lane, Touch::Write));
        }
        // Apart, so that each is more likely to be one that the other function has too.
        for fault in [
            self.world.is_outside(object, &lane.bits, bytes, space),
            is_misaligned(d, &lane.bits, align),
            is_gone,
            is_forbidden,
        ] {
            self.undefined_if(d.and(when, &fault));
        }
    }

    /// What a function may only write, it may still read back. Before that it reads poison.
    fn reads_unwritten(&mut self, pointer: &Lane<D::Word>) -> D::Word {
        let (d, is_denied, place) =
            (self.d, self.is_forbidden(pointer, Touch::Read), Place::of(pointer));
        if d.is(&is_denied, false) || self.world.flat.is_some() {
            return d.bool(false);
        }
        let route = self.world.route(&self.state.memory, &place.object);
        let histories = route.own.iter().map(|(_, node)| *node).chain(route.shared);
        let last = histories
            .map(|node| self.world.last_change(node, std::slice::from_ref(&place.object)))
            .max();
        let Some(last) =
            last.filter(|last| !self.world.history.get(*last).predecessors().is_empty())
        else {
            return is_denied;
        };
        self.doubt_if(&is_denied, || {
            Cause::DependsOn("whether write-only memory is written before it is read".to_owned())
        });
        d.and(
            &is_denied,
            &self.world.oracle.function(
                d,
                Subject::IsUnwritten(last).bits(1),
                [&place.object, &place.address],
            ),
        )
    }

    /// For a read that is no load, poison is approximated by undefined behavior that may or may not come about.
    pub(super) fn check_block_read(&mut self, pointer: &Lane<D::Word>, when: &D::Word) {
        let (d, is_denied) = (self.d, self.is_forbidden(pointer, Touch::Read));
        if !d.is(&is_denied, false) && self.world.flat.is_none() {
            let is_unwritten = self.world.oracle.function(
                d,
                Subject::IsUnwritten(self.state.memory.shared).bits(1),
                [&self.state.count, &pointer.bits],
            );
            self.doubt_if(&is_denied, || {
                Cause::NoModel("a copy from write-only memory".to_owned())
            });
            self.undefined_if(d.all([is_denied, is_unwritten, when.clone()]));
        }
    }

    /// LLVM takes a `dereferenceable` parameter to be safe to load from throughout the function.
    fn stays_dereferenceable(&self, object: &D::Word) -> D::Word {
        let parameters = self
            .frame
            .function
            .parameters
            .iter()
            .zip(&self.frame.arguments)
            .filter(|_| self.world.flat.is_none());
        let promised = parameters.filter(|(parameter, _)| {
            parameter.constraints.dereferenceable + parameter.constraints.dereferenceable_or_null
                > 0
        });
        self.d.any(promised.map(|(_, argument)| self.d.eq(&argument[0].based().object, object)))
    }

    pub(super) fn touch(
        &mut self,
        pointer: &Lane<D::Word>,
        bytes: D::Word,
        is_write: bool,
        access: &Access,
        when: &D::Word,
    ) {
        let place = Place::of(pointer);
        if self.world.flat.is_some() {
            return;
        }
        if let (Side::Source, Some(claim)) = (self.side, access.claims.first()) {
            self.doubt_if(when, || {
                Cause::NoModel(format!(
                    "the metadata `{}`",
                    claim.split(' ').next().unwrap_or_default()
                ))
            });
        }
        let is_shared = self.world.route(&self.state.memory, &place.object).shared.is_some();
        let touch =
            |at| super::Touch { at, place, bytes, is_write, is_shared, access: access.clone() };
        self.behavior.touches.extend(self.moment_if(when).map(touch));
    }

    /// Checks and records an access through the operand at `index`.
    fn approach(
        &mut self,
        instruction: &Instruction,
        operands: &[Value<D::Word>],
        index: usize,
        bytes: &D::Word,
        touch: Touch,
    ) -> Place<D::Word> {
        let (d, pointer, plain) = (self.d, &operands[index], Access::default());
        let (access, when) = (instruction.kind.access().unwrap_or(&plain), d.is_nonzero(bytes));
        if access.is_volatile && self.world.flat.is_none() {
            // It may be meant for an address at which there is no object.
            self.demand_if(pointer, &when);
            self.undefined_if(is_misaligned(d, &pointer[0].bits, access.align));
        } else {
            let space = self
                .frame
                .function
                .type_of(&instruction.operands[index])
                .space()
                .expect("it is a pointer");
            self.check_access(pointer, bytes, access.align, touch, space, &when);
        }
        if touch == Touch::Read && !matches!(instruction.kind, Kind::Load(_)) {
            self.check_block_read(&pointer[0], &when);
        }
        if access.is_tail {
            let is_on_stack =
                self.world.is_local(&pointer[0].based().object, |class| *class == Class::Stack);
            self.undefined_if(
                d.and_not(&d.and(&when, &is_on_stack), &d.bool(self.world.flat.is_some())),
            );
        }
        self.touch(&pointer[0], bytes.clone(), touch == Touch::Write, access, &when);
        Place::of(&pointer[0])
    }

    fn length(&mut self, value: &Value<D::Word>) -> D::Word {
        let (d, given) = (self.d, &value[0].bits);
        self.demand(value);
        let length = d.resize(given, 64, false);
        self.undefined_if(d.ne(&d.resize(&length, d.width(given), false), given));
        length
    }

    pub(super) fn access(
        &mut self,
        instruction: &Instruction,
        operands: &[Value<D::Word>],
    ) -> Value<D::Word> {
        let (d, function) = (self.d, self.frame.function);
        let size = |ty: &Type| d.number(64, ty.bytes() as i64);
        let is_event = instruction.kind.access().is_some_and(|access| access.is_volatile)
            && self.world.flat.is_none();
        // The functions of the C library give back their first operand.
        let mut held =
            if instruction.ty == Type::Void { Value::default() } else { operands[0].clone() };
        let (name, ty) = match &instruction.kind {
            Kind::Load(access) => {
                let place =
                    self.approach(instruction, operands, 0, &size(&instruction.ty), Touch::Read);
                held = self.world.load(
                    &self.state.memory,
                    &place,
                    &instruction.ty,
                    access.tag.as_ref(),
                );
                let is_poison = self.reads_unwritten(&operands[0][0]);
                if !d.is(&is_poison, false) {
                    held = self.world.choose(
                        &is_poison,
                        self.world.blank(&Shape::Typed(instruction.ty.clone()), true).into(),
                        held,
                    );
                }
                if !is_event {
                    return held;
                }
                self.world
                    .private_among(&self.state.memory, &operands[0])
                    .into_iter()
                    .for_each(|id| self.world.leak_held(&mut self.state.memory, id));
                ("load", &instruction.ty)
            }
            Kind::Store(access) => {
                let ty = function.type_of(&instruction.operands[0]);
                let place = self.approach(instruction, operands, 1, &size(ty), Touch::Write);
                self.let_out(&operands[0], None);
                self.world.store(
                    &mut self.state.memory,
                    &place,
                    ty,
                    operands[0].clone(),
                    access.tag.as_ref(),
                );
                ("store", ty)
            }
            Kind::Fill(access) => {
                let bytes = self.length(&operands[2]);
                let place = self.approach(instruction, operands, 0, &bytes, Touch::Write);
                let (given, byte) = (function.type_of(&instruction.operands[1]), Type::Int(8));
                let narrow = Recipe::Compute(
                    Kind::Op(Op::Trunc, Flags::new()),
                    [byte.clone(), given.clone()],
                );
                let what = Written::Fill {
                    byte: Some(if *given == byte {
                        operands[1].clone()
                    } else {
                        self.world.derive(narrow, &operands[1..2])
                    }),
                    bytes,
                };
                self.world.write(
                    &mut self.state.memory,
                    &place,
                    what,
                    Default::default(),
                    access.tag.as_ref(),
                );
                ("fill", &instruction.ty)
            }
            Kind::Copy { may_overlap, .. } => {
                let bytes = self.length(&operands[2]);
                let [to, from] = [(0, Touch::Write), (1, Touch::Read)].map(|(index, touch)| {
                    self.approach(instruction, operands, index, &bytes, touch)
                });
                if !may_overlap {
                    let overlap = d.or(
                        &self.world.is_among(&to, &from, &bytes),
                        &self.world.is_among(&from, &to, &bytes),
                    );
                    self.undefined_if(
                        d.and(&overlap, &d.is_nonzero(&self.world.distance(&to, &from))),
                    );
                }
                self.world.copy(&mut self.state.memory, &to, from, bytes);
                ("copy", &instruction.ty)
            }
            _ => unreachable!("it is no access"),
        };
        if !is_event {
            return held;
        }
        self.doubt_if(&d.bool(name == "copy"), || Cause::NoModel("a volatile copy".to_owned()));
        let number = self.count_event(Action::Volatile(name, ty.clone()), operands.to_vec(), None);
        let effects = pebble_ir::Effects {
            inaccessible: pebble_ir::Touches::all(),
            ..pebble_ir::Effects::NONE
        };
        self.check_callee(effects, false, &[], &number);
        if name == "load" {
            // It may give anything, but LLVM lets a plain load take its result.
            let is_new = self.world.ask(Subject::IsChanged, &number);
            self.doubt_if(&is_new, || {
                Cause::DependsOn("whether a volatile load gives what memory holds".to_owned())
            });
            let new = self.world.unknown(
                Subject::Result,
                Some([number, d.bool(false)]),
                ty,
                &self.state.memory.reach.clone(),
            );
            return self.world.choose(&is_new, new, held);
        }
        // LLVM allows for a volatile write that traps.
        let stops = self.world.ask(Subject::Stops, &number);
        self.stop_if(&stops);
        Value::default()
    }

    /// Of the result only the sign is specified, and of `bcmp` only whether it is zero.
    pub(super) fn compare_bytes(
        &mut self,
        instruction: &Instruction,
        operands: &[Value<D::Word>],
        bytes: u64,
        orders: bool,
        choice: Value<D::Word>,
    ) -> Value<D::Word> {
        let d = self.d;
        if bytes == 0 {
            return Lane::blank(d, &instruction.ty, false).into();
        }
        let [left, right] = [0, 1].map(|index| {
            let place = self.approach(
                instruction,
                operands,
                index,
                &d.number(64, bytes as i64),
                Touch::Read,
            );
            self.world.load(
                &self.state.memory,
                &place,
                &Type::with_lanes(Some(bytes as u32), 8),
                None,
            )
        });
        self.world.derive(Recipe::Compare { orders }, &[left, right, choice])
    }
}
