BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE bans (
	region VARCHAR NOT NULL, 
	active VARCHAR NOT NULL, 
	source VARCHAR NOT NULL, 
	since DATE, 
	PRIMARY KEY (region, active, source)
);
INSERT INTO "bans" VALUES('FR','cyazofamid','FICTIONAL decree','2024-01-01');
CREATE TABLE consultations (
	sequence INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id VARCHAR NOT NULL, 
	owner VARCHAR NOT NULL, 
	status VARCHAR NOT NULL, 
	crop VARCHAR, 
	problem VARCHAR, 
	day DATE NOT NULL, 
	snapshot_version INTEGER NOT NULL, 
	snapshot JSON NOT NULL, 
	UNIQUE (id)
);
INSERT INTO "consultations" VALUES(1,'0ace13d25c2d','north','prescribed','tomato','late blight','2025-10-01',1,'{"id":"0ace13d25c2d","owner":"north","day":"2025-10-01","case":{"crop":"tomato","problem":"late blight","symptoms":null,"region":"FR","stage":null,"harvest":null,"setting":null,"user":null,"flowering":null,"used":null,"area":"2 ha","tank":null,"water":null,"limit":5,"lang":"en","accept_old_register":false},"photos":[],"status":"prescribed","reason":null,"diagnosis":{"crop":"tomato","problem":"late blight","confidence":null,"rationale":"The problem was named by the user, and has not been checked.","method":"user"},"candidates":[],"display_names":{"tomato/late blight":"late blight on tomato"},"signs":"Large, greasy, grey-green to brown patches that spread within days, with white down at their edge underneath when damp. Stems blacken, and fruit turns brown but stays firm. Early blight is slower and ringed; gray mold grows a thick grey fur.","measures":[{"kind":"prevention","text":"Grow a resistant variety, away from potatoes and under a rain shelter if you can. Destroy volunteer potatoes and heaps of discarded tubers.","source":null},{"kind":"prevention","text":"Keep leaves dry: give plants room, water the soil rather than the foliage, and air tunnels and greenhouses well.","source":null},{"kind":"monitoring","text":"Look often in humid weather with average temperatures of 10 to 26 °C (50 to 78 °F), and follow local blight warnings.","source":{"title":"Late blight","publisher":"UC IPM, University of California","url":"https://ipm.ucanr.edu/PMG/GARDEN/VEGES/DISEASES/lateblight.html"}},{"kind":"non_chemical","text":"Remove blighted parts at once, and whole plants if badly hit. Leave them in a closed bag in the sun before you dispose of them. Warn neighbours who grow tomatoes or potatoes.","source":{"title":"Information about late blight for gardeners","publisher":"USAblight","url":"https://usablight.org/managing-late-blight/information-about-late-blight-for-gardeners/"}},{"kind":"non_chemical","text":"Do not work or pick among wet plants. Visit affected rows last, then clean hands and tools. Remove or bury the crop''s remains promptly after harvest.","source":null},{"kind":"timing","text":"Do not wait: sprays work best before infection, and the first spot or a local warning is the signal to protect healthy plants. No spray saves a plant that is already collapsing.","source":null}],"registers":[{"region":"FR","source":"ANSES E-Phy","as_of":"2025-09-01"}],"options":[{"product":"FICTIONAL A","registration":"0-A","other_names":[],"actives":["azoxystrobin"],"composition":"azoxystrobine (Azoxystrobin) 1.0 g/L","modes_of_action":["FRAC 11"],"authorisation":"authorised","user":"professional","biocontrol":false,"organic":false,"method":"foliar","dose":{"min":2.0,"max":2.0,"unit":"L/ha","basis":"product","dilution":null,"water":null,"as_written":"2.0 L/ha"},"phi_days":7,"first_stage":null,"last_stage":null,"max_applications":2,"conditions":[],"restrictions":[],"notes":[],"checks":{"source":"passed","registration":"passed","bans":"passed","crop":"passed","target":"passed","completeness":"passed","conditions":"passed","user":"not_done","setting":"not_done","stage":"not_done","harvest":"not_done","flowering":"not_done","season":"not_done"},"safety":{"reentry_hours":null,"spray_interval_days":null,"reentry":["The register gives no re-entry time.","By law, stay out for at least 6 hours, or 8 in an enclosed space (Arrêté du 4 mai 2017, article 3)."],"protective_equipment":["The register lists none. Follow the label."],"bees":["The register has no statement on bees for this product. That does not show it to be safe for them.","By law, a crop in flower may be treated only from 2 hours before sunset to 3 hours after (Arrêté du 20 novembre 2021)."],"water":["The register gives no buffer for this use. Follow the label, and keep it away from water."],"hazards":["The register lists no hazard statement. Check the label."],"buffers_m":{}},"mix":{"product_total":{"value":4.0,"unit":"L"},"product_per_tank":null,"water_per_tank":null,"tanks":null,"product_last_tank":null,"water_last_tank":null},"register":{"region":"FR","source":"ANSES E-Phy","as_of":"2025-09-01"},"statements":[],"sources":{"product":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"nom produit\"","quote":"FICTIONAL A"},"registration":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"numero AMM\"","quote":"0-A"},"actives":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"Substances actives\"","quote":"azoxystrobine (Azoxystrobin) 1.0 g/L"},"method":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"identifiant usage\"","quote":"Tomate - Aubergine*Trt Part.Aer.*Mildiou(s)"},"authorisation":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"etat usage\"","quote":"Autorisé"},"user":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"gamme usage\"","quote":"Professionnel"},"dose":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"dose retenue\"","quote":"2.0 L/ha"},"phi_days":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"delai avant recolte jour\"","quote":"7"},"max_applications":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"nombre max d''application\"","quote":"2"}}}],"rejected":[{"product":"FICTIONAL B","registration":"0-B","code":"banned","reason":"cyazofamid is banned (FICTIONAL decree)."}],"questions":[{"code":"ask_user","message":"Are you a professional or an amateur? (--user)"},{"code":"ask_setting","message":"Is the crop in the open field or under cover? (--setting)"},{"code":"ask_stage","message":"At which BBCH growth stage is the crop? (--stage)"},{"code":"ask_harvest","message":"When is the next harvest? (--harvest)"},{"code":"ask_flowering","message":"Is the crop in flower? (--flowering or --not-flowering)"},{"code":"ask_season","message":"Which actives have you applied this season? (--used, once for each application, or --used none)"},{"code":"ask_tank","message":"How much does the tank hold? (--tank)"},{"code":"ask_water","message":"How much water does your sprayer put on, such as 200 L/ha? (--water)"}],"warnings":[{"code":"read_the_label","message":"The label on the product is what binds you. Read it before you mix, and use one option, not several."}],"similar_cases":[],"trace":[{"agent":"diagnosis","message":"The problem was named by the user, and has not been checked."},{"agent":"supervisor","message":"A pesticide could help: asking the prescriber."},{"agent":"prescriber","message":"Drafted 2 use(s) registered under this crop and problem."},{"agent":"critic","message":"Checked 2 against the source and the case, and rejected 1. (banned 1)"},{"agent":"supervisor","message":"Asking the prescriber for a shortlist of those that stand."},{"agent":"prescriber","message":"Shortlisted 1, and worked out the amounts where the job was given."},{"agent":"critic","message":"Checked 1 against the source and the case, and rejected 0."},{"agent":"supervisor","message":"Releasing the options that the critic passed."}]}');
CREATE TABLE products (
	register_id INTEGER NOT NULL, 
	registration VARCHAR NOT NULL, 
	statements JSON NOT NULL, 
	PRIMARY KEY (register_id, registration), 
	FOREIGN KEY(register_id) REFERENCES registers (id)
);
CREATE TABLE registers (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	region VARCHAR NOT NULL, 
	series VARCHAR NOT NULL, 
	source VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	as_of DATE NOT NULL, 
	starter BOOLEAN NOT NULL, 
	active BOOLEAN NOT NULL, 
	details JSON NOT NULL
);
INSERT INTO "registers" VALUES(2,'FR','ephy','ANSES E-Phy','fba1fdfca1316fc8d46bcb24402970b782350c8928fb1e5e3b84e508d6a248a7','2025-09-01',0,1,'{"columns":{"kind":"type produit","registration":"numero AMM","product":"nom produit","other_names":"seconds noms commerciaux","user":"gamme usage","mentions":"mentions autorisees","actives":"Substances actives","functions":"fonctions","formulation":"formulations","label":"identifiant usage","decided":"date decision","first_stage":"stade cultural min (BBCH)","last_stage":"stade cultural max (BBCH)","authorisation":"etat usage","dose":"dose retenue","dose_unit":"dose retenue unite","phi_days":"delai avant recolte jour","phi_stage":"delai avant recolte bbch","max_applications":"nombre max d''application","use_until":"date fin utilisation","condition":"condition emploi","buffer_water":"ZNT aquatique (en m)","buffer_arthropods":"ZNT arthropodes non cibles (en m)","buffer_plants":"ZNT plantes non cibles (en m)","spray_interval_days":"intervalle minimum entre applications (jour)"},"covers":{}}');
CREATE TABLE uses (
	id INTEGER NOT NULL, 
	register_id INTEGER NOT NULL, 
	registration VARCHAR NOT NULL, 
	crop_label VARCHAR NOT NULL, 
	target_label VARCHAR NOT NULL, 
	facts JSON NOT NULL, 
	evidence JSON NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(register_id) REFERENCES registers (id)
);
INSERT INTO "uses" VALUES(1631,2,'0-A','Tomate - Aubergine','Mildiou(s)','{"registration":"0-A","product":"FICTIONAL A","actives":["azoxystrobine"],"user":"professional","crop_label":"Tomate - Aubergine","target_label":"Mildiou(s)","method":"foliar","authorisation":"authorised","dose":"2.0","dose_unit":"L/ha","phi_days":7,"max_applications":2}','{"excerpts":[{"document":"usages_des_produits_autorises_Windows-1252.csv","row":2,"cells":{"kind":"PPP","registration":"0-A","product":"FICTIONAL A","user":"Professionnel","actives":"azoxystrobine (Azoxystrobin) 1.0 g/L","functions":"Fongicide","formulation":"Suspension concentrée","label":"Tomate - Aubergine*Trt Part.Aer.*Mildiou(s)","decided":"01/01/2019","authorisation":"Autorisé","dose":"2.0","dose_unit":"L/ha","phi_days":"7","max_applications":"2"}}]}');
INSERT INTO "uses" VALUES(1632,2,'0-B','Tomate - Aubergine','Mildiou(s)','{"registration":"0-B","product":"FICTIONAL B","actives":["cyazofamide"],"user":"professional","crop_label":"Tomate - Aubergine","target_label":"Mildiou(s)","method":"foliar","authorisation":"authorised","dose":"0.5","dose_unit":"L/ha","phi_days":7,"max_applications":2}','{"excerpts":[{"document":"usages_des_produits_autorises_Windows-1252.csv","row":3,"cells":{"kind":"PPP","registration":"0-B","product":"FICTIONAL B","user":"Professionnel","actives":"cyazofamide (Cyazofamid) 1.0 g/L","functions":"Fongicide","formulation":"Suspension concentrée","label":"Tomate - Aubergine*Trt Part.Aer.*Mildiou(s)","decided":"01/01/2019","authorisation":"Autorisé","dose":"0.5","dose_unit":"L/ha","phi_days":"7","max_applications":"2"}}]}');
CREATE INDEX uses_by_label ON uses (register_id, crop_label, target_label);
CREATE INDEX consultations_by_owner ON consultations (owner, sequence);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('registers',2);
INSERT INTO "sqlite_sequence" VALUES('consultations',1);
COMMIT;
